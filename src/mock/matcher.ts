import { groupBy } from '../base/group-by.ts';
import { at, type Json } from '../base/json.ts';
import { canonicalJson } from '../base/json-write.ts';
import { type Request, type Response, targetOf } from '../protocol/message.ts';
import { essenceOf, essenceOfAnswer, type Ignored } from '../trace/essence.ts';
import { hasPlaceholder, placeholdersIn } from '../trace/redaction/placeholder.ts';
import type { Redactor } from '../trace/redaction/redactor.ts';
import { type Difference, differences } from './differences.ts';
import type { Scene, Script } from './script.ts';
import { SecretFit } from './secret-fit.ts';

export interface MatchPolicy {
  /** Falls back to any recorded request of the method. */
  readonly isLoose: boolean;
  readonly exactSecrets: boolean;
  readonly ignored: Ignored;
  /** A redactor that has learnt nothing, so that one request's secrets do not change how the next is read. */
  readonly newRedactor: () => Redactor;
}

/** The recorded requests that are the same as a live one, of all launches. */
export interface Match {
  readonly scenes: readonly Scene[];
  readonly isRotated?: boolean;
}

export interface Mismatch {
  /** Absent when the method was never recorded. */
  readonly nearest?: Scene | undefined;
  readonly differences: readonly Difference[];
  /** It carries a new secret, which could stand for several recorded ones. */
  readonly isAmbiguous?: boolean;
}

interface Variant {
  readonly essence: Json;
  readonly scenes: readonly Scene[];
}

interface MethodIndex {
  readonly byKey: ReadonlyMap<string, readonly Scene[]>;
  readonly withSecrets: readonly Variant[];
}

/** Decides which recorded requests a live one is. Which of them to serve is not its business. */
export class Matcher {
  readonly #script: Script;
  readonly #policy: MatchPolicy;
  /** Built when a method is first asked for, so that a large recording starts quickly. */
  readonly #indexes = new Map<string, MethodIndex>();
  #recordedHashes: Set<string> | undefined;

  constructor(script: Script, policy: MatchPolicy) {
    this.#script = script;
    this.#policy = policy;
  }

  match(request: Request): Match | Mismatch {
    const { byKey, withSecrets } = this.#index(request.method);
    const essence = this.#essence(request);
    const scenes = byKey.get(canonicalJson(essence));
    if (scenes) return { scenes };

    const fit = this.#fit(essence);
    const { own = [], rotated = [] } = Object.fromEntries(
      groupBy(withSecrets, (variant) => fit.to(variant.essence) ?? 'none'),
    );
    const [ownVariant, rotatedVariant] = [own.at(-1), this.#policy.exactSecrets ? undefined : rotated[0]];
    if (ownVariant) return { scenes: ownVariant.scenes };
    if (rotatedVariant && rotated.length === 1) return { scenes: rotatedVariant.scenes, isRotated: true };

    const all = this.#script.scenes.get(request.method) ?? [];
    const sameTarget = all.filter(({ message }) => targetOf(message) === targetOf(request));
    const candidates = sameTarget.length > 0 ? sameTarget : all;
    if (this.#policy.isLoose && all.length > 0) return { scenes: candidates };
    return {
      ...this.#nearest(candidates, at(fit.redacted, 'params')),
      isAmbiguous: rotatedVariant !== undefined,
    };
  }

  /** How a live client's answer to the server differs from the recorded one. */
  compareAnswers(recorded: Response, live: Response): Difference[] {
    const [expected = null, received = null] = [recorded, live].map((answer) =>
      essenceOfAnswer(answer, this.#policy.ignored),
    );
    if (this.#policy.isLoose || differences(expected, received, 1).length === 0) return [];
    const fit = this.#fit(received);
    const how = fit.to(expected);
    if (how === 'own' || (how === 'rotated' && !this.#policy.exactSecrets)) return [];
    return differences(expected, at(fit.redacted, 'params'));
  }

  #nearest(candidates: readonly Scene[], received: Json | undefined): Mismatch {
    let best: Mismatch = { differences: [] };
    for (const scene of candidates) {
      const found = differences(this.#essence(scene.message), received);
      if (!best.nearest || distanceOf(found) <= distanceOf(best.differences))
        best = { nearest: scene, differences: found };
    }
    return best;
  }

  #index(method: string): MethodIndex {
    const known = this.#indexes.get(method);
    if (known) return known;
    const byKey = groupBy(this.#script.scenes.get(method) ?? [], ({ message }) =>
      canonicalJson(this.#essence(message)),
    );
    const withSecrets = [...byKey].flatMap(([key, scenes]) =>
      scenes[0] && hasPlaceholder(key) ? [{ essence: this.#essence(scenes[0].message), scenes }] : [],
    );
    if (byKey.size > 0) this.#indexes.set(method, { byKey, withSecrets });
    return { byKey, withSecrets };
  }

  #fit(live: Json): SecretFit {
    this.#recordedHashes ??= new Set(
      [...this.#script.scenes.values()]
        .flat()
        .flatMap(({ message }) => placeholdersIn(message.source).map(({ hash }) => hash)),
    );
    return new SecretFit(live, this.#policy.newRedactor(), this.#recordedHashes);
  }

  #essence(request: Request): Json {
    return essenceOf(request, this.#policy.ignored);
  }
}

/** Each difference counts 1, less a little for strings that start alike. */
function distanceOf(found: readonly Difference[]): number {
  return found.reduce((sum, { recorded, received }) => {
    if (typeof recorded !== 'string' || typeof received !== 'string') return sum + 1;
    let shared = 0;
    while (shared < recorded.length && recorded[shared] === received[shared]) shared++;
    return sum + 1 - (0.5 * shared) / Math.max(recorded.length, received.length);
  }, 0);
}
