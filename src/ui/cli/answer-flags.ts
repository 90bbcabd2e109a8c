import { type JsonObject, members, objectsIn } from '../../core/base/json.ts';
import { msg } from '../../core/base/text.ts';
import { INPUT_CAPABILITIES } from '../../core/protocol/methods.ts';
import { acceptElicitation, defaultAnswer, rootsResult, samplingResult } from '../../net/client/answers.ts';
import type { Answerer } from '../../net/client/options.ts';
import type { Context } from './context.ts';
import { declareFlag } from './declare-flag.ts';
import { anyText, type Parser, repeatable } from './flag.ts';
import { parseObject } from './json-input.ts';
import { rootUri } from './root-uri.ts';

const elicitAnswer: Parser<string | JsonObject> = (text, flagName) =>
  ['accept', 'decline', 'cancel'].includes(text) ? text : parseObject(text, flagName);

const elicitFlag = repeatable(
  '--elicit <answer>',
  msg`answer the next elicitation with a JSON object, accept, decline or cancel; repeatable`,
  elicitAnswer,
);
const sampleFlag = repeatable(
  '--sample <text>',
  msg`answer the next sampling request with this text; repeatable`,
  anyText,
);
export const rootFlag = repeatable(
  '--root <path>',
  msg`offer this folder or URI as a root; repeatable`,
  anyText,
);

export const ANSWER_FLAGS = [elicitFlag, sampleFlag, rootFlag, declareFlag];

export interface Answering {
  readonly capabilities: JsonObject;
  readonly answer: Answerer;
}

/** Answers from flags first, and then from the person, if `mayAsk` and there is one. Only that is declared. */
export function answering(context: Context, mayAsk: boolean): Answering {
  const asksPerson = mayAsk && context.isInteractive;
  const elicited = context.get(elicitFlag);
  const samples = context.get(sampleFlag);
  const folders = context.get(rootFlag);
  const declarations = context.get(declareFlag);
  const declared = declarations.flatMap(({ capabilities }) => capabilities);
  const extensions = declarations.flatMap((each) => members(each.extensions));
  const offers = (name: string, isAnswered: boolean, value: JsonObject): JsonObject | undefined =>
    isAnswered || declared.includes(name) ? value : undefined;
  const next = <T>(answers: T[]): T | undefined => (answers.length > 1 ? answers.shift() : answers[0]);

  const fromFlags = (method: string, params: JsonObject): JsonObject | undefined => {
    if (method === 'roots/list')
      return folders.length > 0 ? rootsResult(folders.map((folder) => rootUri(context, folder))) : undefined;
    const given = next(method === 'elicitation/create' ? elicited : samples);
    if (given === undefined) return undefined;
    if (method !== 'elicitation/create') return samplingResult(String(given));
    return typeof given === 'string' && given !== 'accept'
      ? { action: given }
      : acceptElicitation(params, objectsIn([given])[0] ?? {});
  };

  const unanswered = new Set<string>();
  let turn: Promise<unknown> = Promise.resolve();
  return {
    capabilities: {
      elicitation: offers('elicitation', asksPerson || elicited.length > 0, { form: {}, url: {} }),
      sampling: offers('sampling', asksPerson || samples.length > 0, {}),
      // Servers ask for roots on every connection, so a terminal alone does not declare them.
      roots: offers('roots', folders.length > 0, {}),
      extensions: extensions.length > 0 ? Object.fromEntries(extensions) : undefined,
    },
    async answer(method, params, withdrawn) {
      if (!INPUT_CAPABILITIES.has(method)) return defaultAnswer(method);
      const result = fromFlags(method, params);
      if (result) return { result };
      if (!asksPerson) {
        if (!unanswered.has(method)) noteUnattended(context, method);
        unanswered.add(method);
        return defaultAnswer(method);
      }
      const { askPerson } = await import('./ask-person.ts');
      const answer = context.runtime.timers.pausedFor(
        turn.then(() => askPerson(context, method, params, withdrawn)),
      );
      turn = answer;
      return answer;
    },
  };
}

function noteUnattended({ note }: Context, method: string): void {
  if (method === 'elicitation/create')
    note(
      msg`The server asked for input and nobody is here to give it, so that was declined. Answer with --elicit.`,
    );
  if (method === 'sampling/createMessage')
    note(
      msg`The server asked for a model's reply and nobody is here to give it, so that was refused. Answer with --sample.`,
    );
}
