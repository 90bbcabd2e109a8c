import { statSync } from 'node:fs';
import { Failure } from '../../core/base/failure.ts';
import { msg } from '../../core/base/text.ts';
import { parseRowKey } from '../../features/viewer/list/rows.ts';
import type { Session } from '../../features/viewer/shapes.ts';
import {
  describeRecording,
  type RecordingFile,
  type RecordingInfo,
} from '../recordings/describe-recording.ts';
import { listRecordings } from '../recordings/list-recordings.ts';
import { runsOf } from '../recordings/runs.ts';
import { sessionNames } from '../sessions/session-file.ts';
import { runningRecordings } from '../taps/running-taps.ts';
import { sessionsByRecording } from './running-sessions.ts';
import { Source, type ViewerContext } from './source.ts';

/** Every recording that the page can show: those that were named or dropped, and those of the state folder. */
export class Sources {
  readonly #context: ViewerContext;
  readonly #byId = new Map<string, Source>();
  readonly #described = new Map<string, RecordingInfo & RecordingFile>();
  /** Without files of its own, the page shows the latest run and every tap that starts later. */
  #followsTaps = true;
  #isFirstLook = true;
  /** Sessions are asked again only when a tap or a session has started or ended. */
  #sessions = { key: '', names: new Map<string, string>() };
  #looking: Promise<void> | undefined;

  constructor(context: ViewerContext) {
    this.#context = context;
  }

  add(path: string, kind: Session['kind'], title?: string): Source {
    const fresh = new Source(this.#context, path, kind);
    const source = this.#byId.get(fresh.id) ?? fresh;
    this.#byId.set(source.id, source);
    if (kind === 'recent') return source;
    if (this.#isFirstLook) this.#followsTaps = false;
    return Object.assign(source, { kind, title, isDefault: this.#isFirstLook || kind === 'sent' });
  }

  async list(): Promise<Session[]> {
    await this.refresh();
    return [...this.#byId.values()]
      .map((source) => source.describe())
      .sort((a, b) => b.changedAt - a.changedAt);
  }

  refresh(): Promise<void> {
    this.#looking ??= this.#look().finally(() => {
      this.#looking = undefined;
    });
    return this.#looking;
  }

  /** Ids that are not known are passed over, since a page may outlive a recording. */
  chosen(ids: readonly string[] | undefined): Source[] {
    if (!ids) return [...this.#byId.values()].filter(({ isDefault }) => isDefault);
    return [...new Set(ids)].flatMap((id) => this.#byId.get(id) ?? []);
  }

  ofSession(name: string): Source | undefined {
    return [...this.#byId.values()].find(({ sessionName }) => sessionName === name);
  }

  rowAt(key: string): { source: Source; row: number } {
    const { session, row } = parseRowKey(key);
    const source = this.#byId.get(session);
    if (source && row < source.index.count) return { source, row };
    if (source?.followed.progress !== undefined)
      throw new Failure('input', msg`The recording has not been read as far as this call yet.`);
    throw new Failure('input', msg`There is no such call.`, {
      hint: msg`Its recording may have been deleted, or not have been given to this mcptap web.`,
    });
  }

  close(): void {
    for (const source of this.#byId.values()) source.close();
  }

  async #look(): Promise<void> {
    const { runtime } = this.#context;
    const listed = await listRecordings(runtime, this.#describe);
    const ofClients = listed.filter(({ hasEvents, isSent }) => hasEvents && !isSent);
    const [latestRun = []] = this.#isFirstLook ? runsOf(ofClients) : [];
    for (const info of listed) {
      const source = this.add(info.path, 'recent');
      const isNew = !this.#isFirstLook && source.info === undefined;
      source.isSent = info.isSent;
      if (!info.isSent && (isNew || latestRun.includes(info))) source.isDefault ||= this.#followsTaps;
    }
    const running = runningRecordings(runtime);
    const key = [...running, ...sessionNames(runtime)].join();
    if (key !== this.#sessions.key) this.#sessions = { key, names: await sessionsByRecording(runtime) };
    // A tap may record to a file of the user's choice.
    for (const source of [...running].map((path) => this.add(path, 'recent')))
      if (!source.isSent) source.isDefault ||= this.#followsTaps;
    this.#isFirstLook = false;
    for (const source of this.#byId.values()) {
      const stats = statSync(source.path, { throwIfNoEntry: false });
      source.isWritten = running.has(source.path);
      source.sessionName = this.#sessions.names.get(source.path);
      source.closeIfUnused();
      if (stats)
        source.info = await this.#describe({ path: source.path, size: stats.size, changedAt: stats.mtimeMs });
      else if (source.kind === 'recent') {
        source.close();
        this.#byId.delete(source.id);
        this.#described.delete(source.path);
      }
    }
  }

  /** The page asks every second, so only the files that have changed are read again. */
  readonly #describe = async (file: RecordingFile): Promise<RecordingInfo> => {
    const known = this.#described.get(file.path);
    if (known?.size === file.size && known.changedAt === file.changedAt) return known;
    const info = { ...(await describeRecording(file)), ...file };
    this.#described.set(file.path, info);
    return info;
  };
}
