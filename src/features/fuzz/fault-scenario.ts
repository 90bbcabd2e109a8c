import { asObject, type Json, type JsonObject } from '../../core/base/json.ts';
import { mapLeaves } from '../../core/base/json-leaves.ts';
import { formatPointer } from '../../core/base/json-pointer.ts';
import { sameJson } from '../../core/base/json-write.ts';
import { english } from '../../core/base/text.ts';
import { type Fault, type FaultRule, UNHANDLED } from '../faults/fault.ts';
import { SCENARIO_FORMAT, SCENARIO_VERSION } from '../scenario/format/scenario-schema.ts';
import { joinTemplate, referenceTo } from '../scenario/format/template.ts';
import { scenarioText } from '../scenario/format/write-scenario.ts';
import { type Exchange, type Link, originalOf, withLinks } from './step.ts';

export interface ScenarioHead {
  readonly server: Json | undefined;
  readonly era: string;
  /** The name of each secret that the calls hold, by its value. */
  readonly secrets: ReadonlyMap<string, string>;
  /** Those that the server's own line holds. */
  readonly serverSecrets: readonly string[];
}

/**
 * A scenario that fails while the server has the fault. Its steps forbid the fault and expect nothing, so it passes
 * however the fault is fixed. Without calls, the fault shows as the server starts.
 */
export function faultScenario(fault: Fault, exchanges: readonly Exchange[], head: ScenarioHead): string {
  // An exception that is only reworded is not fixed.
  const forbid: readonly FaultRule[] = UNHANDLED.includes(fault.rule) ? UNHANDLED : [fault.rule];
  const saved: { readonly link: Link; readonly name: string }[] = [];
  const secrets = new Set(head.serverSecrets);
  const nameOf = (link: Link): string | undefined => {
    if (!exchanges.some(({ step }) => originalOf(step) === link.from)) return undefined;
    const known = saved.find(
      (each) => each.link.from === link.from && sameJson({ ...each.link.capture }, { ...link.capture }),
    );
    const word = link.key.replace(/\W/g, '_').replace(/^(?![A-Za-z])/, 'v');
    const name =
      known?.name ?? (saved.some((each) => each.name === word) ? `${word}_${saved.length + 1}` : word);
    if (!known) saved.push({ link, name });
    return name;
  };
  const literal = (leaf: Json): Json => {
    const secret = typeof leaf === 'string' ? head.secrets.get(leaf) : undefined;
    if (secret) secrets.add(secret);
    return secret ? referenceTo(secret) : typeof leaf === 'string' ? joinTemplate([leaf]) : leaf;
  };
  const args = exchanges.map(({ step }) =>
    withLinks({ ...step, args: asObject(mapLeaves(step.args, { leaf: literal })) ?? {} }, (link) => {
      const name = nameOf(link);
      return name && referenceTo(name, typeof link.value === 'string' ? undefined : 'number');
    }),
  );
  const steps = exchanges.map(({ step }, index): JsonObject => {
    const save = saved
      .filter(({ link }) => link.from === originalOf(step))
      .map(
        ({
          name,
          link: {
            capture: { path, pattern, nth },
          },
        }) => [
          name,
          pattern === undefined ? formatPointer(path) : { from: formatPointer(path), pattern, nth },
        ],
      );
    return {
      call: step.tool.name,
      args: args[index],
      save: save.length > 0 ? Object.fromEntries(save) : undefined,
      forbid,
    };
  });
  const subject = exchanges.at(-1)?.step.tool.name ?? 'server';
  return scenarioText(
    {
      format: SCENARIO_FORMAT,
      version: SCENARIO_VERSION,
      name: `${subject}: ${english(fault.message)}`.slice(0, 300),
      server: head.server,
      era: head.era,
      secrets: secrets.size > 0 ? [...secrets] : undefined,
      steps: steps.length > 0 ? steps : [{ request: 'tools/list', forbid }],
    },
    ['Found by mcptap fuzz. It fails until the fault is fixed, and then passes with any answer.'],
  );
}
