import { didYouMean } from '../../core/base/did-you-mean.ts';
import { members, objectsIn } from '../../core/base/json.ts';
import { msg } from '../../core/base/text.ts';
import { legacy, modern } from '../../core/protocol/era.ts';
import { capabilitiesFor } from '../../features/scenario/format/answers.ts';
import { readScenario, type Scenario } from '../../features/scenario/format/scenario.ts';
import {
  type GivenVariables,
  namesIn,
  type StartingVariables,
  startingVariables,
} from '../../features/scenario/format/variables.ts';
import type { Runtime } from '../runtime.ts';
import type { ConnectOptions, OpenOptions } from '../servers/open-server.ts';

export interface OpenScenario extends StartingVariables {
  readonly scenario: Scenario;
}

/** Reads a scenario, works out its variables, and has the redactor learn its secrets. */
export function openScenario(runtime: Runtime, path: string, given?: GivenVariables): OpenScenario {
  return withVariables(runtime, readScenario(path), given);
}

export function withVariables(
  { host, redactor }: Runtime,
  scenario: Scenario,
  given: GivenVariables = {},
): OpenScenario {
  const { variables, secrets } = startingVariables(scenario, given, host.env);
  for (const secret of secrets.values()) redactor.learn(secret);
  redactor.learnFrom(Object.fromEntries(given.typed ?? []));
  return { scenario, variables, secrets };
}

/** Adds the era that a scenario prefers, and the capabilities that it needs. */
export function connectingAs(
  { era, declare, roots, steps, cleanup }: Scenario,
  options: ConnectOptions,
): OpenOptions {
  const answers = [...steps, ...cleanup].flatMap((step) => objectsIn(step.answers));
  return {
    ...options,
    preferredEra: [legacy, modern].find(({ name }) => name === era),
    capabilities: {
      ...capabilitiesFor(answers),
      roots: roots && {},
      ...declare,
      ...Object.fromEntries(members(options.capabilities)),
    },
  };
}

/** A mistyped name would silently leave a default in force. */
export function noteUnusedVariables(
  { note }: Runtime,
  scenarios: readonly Scenario[],
  { typed }: GivenVariables = {},
): void {
  const named = scenarios.flatMap((scenario) => [...namesIn(scenario)]);
  for (const name of typed?.keys() ?? [])
    if (!named.includes(name))
      note(msg`Warning: no scenario uses the variable ${name}. ${didYouMean(name, named) ?? ''}`);
}
