import type { JsonObject } from '../../core/base/json.ts';
import { sameJson } from '../../core/base/json-write.ts';
import type { Party } from '../../core/protocol/era.ts';
import { Rounds } from '../../net/server/rounds.ts';
import type { CatalogChange } from '../../net/server/subscriptions.ts';
import type { Upstream } from '../mock/passthrough.ts';
import { resourceEntry } from './bodies/resource.ts';
import type { Tool } from './bodies/tool.ts';
import type { ControlSession } from './control-session.ts';
import type { Defaults } from './defaults.ts';
import { Events } from './events.ts';
import { FrameFeed } from './frame-feed.ts';
import { Journal } from './journal.ts';
import { Sessions } from './sessions.ts';
import { Upstreams } from './upstreams.ts';

/** The server behind ours, and what it said of itself when we started. */
export interface RealServer extends Upstream {
  readonly party: Party;
  readonly tools: readonly JsonObject[];
}

export interface ControlOptions {
  readonly defaults: Defaults;
  /** How long a call is held. */
  readonly timeoutMs: number;
  readonly idleMs: number;
  readonly real?: RealServer | undefined;
  /** Stores the defaults before they take effect. If it rejects, the change is dropped. */
  readonly save?: ((defaults: Defaults) => Promise<void>) | undefined;
}

/** The state of the controllable server. It notifies clients of the changes that concern them. */
export class Control {
  readonly events = new Events();
  readonly journal = new Journal(this.events);
  readonly frames = new FrameFeed(this.events);
  readonly startedAt = new Date().toISOString();
  readonly sessions: Sessions;
  readonly rounds: Rounds;
  readonly timeoutMs: number;
  readonly real: RealServer | undefined;
  readonly upstreams: Upstreams | undefined;
  readonly #save: ControlOptions['save'];
  #defaults: Defaults;
  #changing: Promise<unknown> = Promise.resolve();

  constructor({ defaults, timeoutMs, idleMs, real, save }: ControlOptions) {
    this.#defaults = defaults;
    this.timeoutMs = timeoutMs;
    this.real = real;
    this.#save = save;
    this.upstreams = real && new Upstreams(real);
    this.sessions = new Sessions(
      () => this.#defaults,
      this.events,
      idleMs,
      (session) => this.upstreams?.release(session),
    );
    this.rounds = new Rounds(timeoutMs);
  }

  get defaults(): Defaults {
    return this.#defaults;
  }

  /** Changes are made one after another, so that none is lost while another is being stored. */
  changeDefaults(change: (now: Defaults) => Partial<Defaults>): Promise<Defaults> {
    const changed = this.#changing.then(async () => {
      const before = this.#defaults;
      const after = { ...before, ...change(before) };
      await this.#save?.(after);
      this.#defaults = after;
      this.#announceChanges(before, after);
      return after;
    });
    this.#changing = changed.catch(() => {});
    return changed;
  }

  /** If `tools` is `undefined`, the session follows the default set again. */
  setTools(session: ControlSession, tools: readonly Tool[] | undefined): void {
    const before = session.tools;
    session.ownTools = tools;
    if (session.tools !== before) session.announce({ list: 'tools' });
    this.events.emit('tools_updated', session.id, () => ({ tools: session.tools, is_default: !tools }));
  }

  /** Ends every call that is under way, so that nothing waits on a person or a delay. */
  abandonCalls(): void {
    for (const call of this.journal.open) {
      call.isCutOff = true;
      call.dialogue.abandon();
    }
  }

  #announceChanges(before: Defaults, after: Defaults): void {
    const hasNewTools = after.tools !== before.tools;
    const changes = otherChanges(before, after);
    for (const session of this.sessions.all) {
      if (hasNewTools && !session.ownTools) session.announce({ list: 'tools' });
      for (const change of changes) session.announce(change);
      if (after.mode !== before.mode && !session.ownMode) this.sessions.tell('session_updated', session);
    }
    if (hasNewTools)
      this.events.emit('tools_updated', null, () => ({ tools: after.tools, is_default: true }));
    this.events.emit('defaults_updated', null, () => after);
  }
}

function otherChanges(before: Defaults, after: Defaults): CatalogChange[] {
  const changes: CatalogChange[] = after.prompts === before.prompts ? [] : [{ list: 'prompts' }];
  if (after.resources === before.resources) return changes;
  const listing = ({ resources }: Defaults): JsonObject[] =>
    resources.map((each) => resourceEntry(each).listed);
  if (!sameJson(listing(before), listing(after))) changes.push({ list: 'resources' });
  const earlier = new Map(before.resources.map((resource) => [resource.uri, resource]));
  for (const resource of after.resources) {
    const { uri } = resource;
    if (uri !== undefined && !sameJson(earlier.get(uri), resource)) changes.push({ uri });
  }
  return changes;
}
