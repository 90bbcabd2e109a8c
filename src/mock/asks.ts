import { asString, members } from '../base/json.ts';
import { ASKS } from '../protocol/methods.ts';
import type { Call } from '../trace/pairing.ts';
import type { Cue, Moment, Scene } from './script.ts';

/** A request from the server, before it is known which of the client's requests it serves. */
export interface Ask {
  readonly call: Call;
  readonly asked: Moment;
  answered?: Moment;
  /** The server's cancellation of it. */
  withdrawal?: Cue;
  /** The requests that were at work when it was sent. */
  readonly candidates: readonly Scene[];
  /** Where it is played if it serves none of them. */
  readonly fallback: Cue[];
}

/** Gives each ask to the scene whose result depends on its answer. */
export function placeAsks(asks: readonly Ask[]): void {
  const busyUntil = new Map<Scene, number>();
  const changed = new Set<Cue[]>();
  for (const ask of asks) {
    const { call, asked, answered, withdrawal } = ask;
    const owner = ASKS.has(call.request.method) ? ownerOf(ask, busyUntil) : undefined;
    const cues = owner?.during ?? ask.fallback;
    changed.add(cues);
    cues.push({ ...asked, kind: 'ask', call });
    if (withdrawal) cues.push(withdrawal);
    if (!owner || !answered) continue;
    cues.push({ ...answered, kind: 'await', call });
    busyUntil.set(owner, answered.order);
  }
  for (const cues of changed) cues.sort((a, b) => a.order - b.order);
}

/**
 * Among parallel calls, the owner cannot have finished before the answer came. Then the best signs are that the
 * ask quotes its arguments, that it is not already waiting on another ask, and that it finished next.
 */
function ownerOf(
  { call, asked, answered, candidates }: Ask,
  busyUntil: ReadonlyMap<Scene, number>,
): Scene | undefined {
  const endOf = (scene: Scene): number => scene.end?.order ?? Number.MAX_SAFE_INTEGER;
  const isWaiting = (scene: Scene): number => Number((busyUntil.get(scene) ?? -1) > asked.order);
  const quoted = (scene: Scene): number => quotedLength(scene, call.request.source);
  return candidates
    .filter((scene) => !answered || endOf(scene) > answered.order)
    .sort((a, b) => quoted(b) - quoted(a) || isWaiting(a) - isWaiting(b) || endOf(a) - endOf(b))[0];
}

function quotedLength({ message }: Scene, askSource: string): number {
  const texts = members(message.params.arguments).map(([, value]) =>
    JSON.stringify(asString(value) ?? '').slice(1, -1),
  );
  return texts.reduce(
    (sum, text) => sum + (text.length > 2 && askSource.includes(text) ? text.length : 0),
    0,
  );
}
