import { hash } from 'node:crypto';
import { resolve } from 'node:path';
import { Failure } from '../../core/base/failure.ts';
import { firstFew, msg, plural, type Text } from '../../core/base/text.ts';
import type { Connection } from '../../core/trace/connection.ts';
import { isBadEnding, type Step } from '../../core/trace/steps.ts';
import { FollowedRecording } from '../../features/viewer/followed-recording.ts';
import type { RowIndex } from '../../features/viewer/index/row-index.ts';
import type { Session } from '../../features/viewer/shapes.ts';
import { Translator } from '../../features/viewer/translated.ts';
import { nameFromAddress, type RecordingInfo } from '../recordings/describe-recording.ts';
import type { Runtime } from '../runtime.ts';

/** The index of a recording that no page has asked about for so long is let go. */
const MAX_UNUSED_MS = 600_000;

/** What all parts of one viewer share. */
export interface ViewerContext {
  readonly runtime: Runtime;
  readonly translator: Translator;
  /** What a step is, in the front end's words. */
  readonly labelOf: (step: Step) => Text;
}

export async function viewerContext(
  runtime: Runtime,
  labelOf: ViewerContext['labelOf'],
): Promise<ViewerContext> {
  const { CHINESE } = await import('../../core/locales/zh/terminal.ts');
  return { runtime, labelOf, translator: new Translator(CHINESE, runtime.clean) };
}

/** A recording that the page can show. It is read only once it is asked for. */
export class Source {
  /** The same for a path in every run, so that the address of a call lasts. */
  readonly id: string;
  readonly path: string;
  kind: Session['kind'];
  info: RecordingInfo | undefined;
  /** How it is listed, if not by its server. */
  title: string | undefined;
  /** The `mcptap session` that writes it. */
  sessionName: string | undefined;
  isWritten = false;
  /** This viewer or another one has sent its calls. */
  isSent = false;
  isDefault = false;
  readonly #context: ViewerContext;
  #followed: FollowedRecording | undefined;
  #usedAt = 0;

  constructor(context: ViewerContext, path: string, kind: Session['kind']) {
    this.#context = context;
    this.path = resolve(path);
    this.id = hash('sha256', this.path).slice(0, 8);
    this.kind = kind;
  }

  get name(): string {
    return this.#context.runtime.clean(this.sessionName ?? this.title ?? this.info?.server ?? '');
  }

  get followed(): FollowedRecording {
    const { runtime, translator, labelOf } = this.#context;
    this.#usedAt = performance.now();
    this.#followed ??= new FollowedRecording(this.path, {
      id: this.id,
      labelOf,
      translate: translator.text,
      nameOf: serverNameOf,
      // As in `show`, it knows nothing of the environment, so the result depends on the file alone.
      newRedactor: () => runtime.newRedactor(),
      isWritten: () => this.isWritten,
    });
    return this.#followed;
  }

  get index(): RowIndex {
    return this.followed.index;
  }

  /** Changes with the file. */
  get version(): string {
    return `${this.info?.size} ${this.info?.lastActiveAt}`;
  }

  describe(): Session {
    const { runtime, translator } = this.#context;
    const { id, name, kind, info, isDefault } = this;
    const followed = this.#followed;
    const problem =
      followed?.failure ?? (followed?.badLines.count ? badLinesFailure(followed.badLines) : undefined);
    return {
      id,
      name,
      kind: this.sessionName ? 'session' : kind === 'recent' && this.isWritten ? 'tap' : kind,
      client: info?.client && runtime.clean(info.client),
      path: runtime.clean(this.path),
      bytes: info?.size ?? 0,
      changedAt: info?.lastActiveAt ?? 0,
      isLive: kind !== 'sent' && (followed?.isLive ?? this.isWritten),
      isDefault,
      isSent: this.isSent || undefined,
      hasFailed: (info?.closed && isBadEnding(info.closed)) || undefined,
      progress: followed?.progress,
      problem: problem ? translator.problem(problem) : undefined,
    };
  }

  closeIfUnused(): void {
    if (performance.now() - this.#usedAt > MAX_UNUSED_MS) this.close();
  }

  close(): void {
    this.#followed?.close();
    this.#followed = undefined;
  }
}

export function serverNameOf({ serverName, opened }: Connection): string | undefined {
  return serverName ?? (opened && nameFromAddress(opened));
}

export function badLinesFailure({ count, first }: FollowedRecording['badLines']): Failure {
  const lines = firstFew(first, first.length, String);
  return new Failure(
    'input',
    plural(
      count,
      msg`Line ${lines} is not a valid event and was skipped.`,
      msg`${count} lines are not valid events and were skipped. The first are ${lines}.`,
    ),
  );
}
