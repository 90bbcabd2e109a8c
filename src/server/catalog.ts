import { asObject, asString, at, type JsonObject, objectsIn } from '../base/json.ts';
import { msg } from '../base/text.ts';
import { INVALID_PARAMS, rpcError } from '../protocol/errors.ts';
import type { Outcome } from '../protocol/frame.ts';
import { LISTS } from '../protocol/methods.ts';
import type { ServerCall } from './server-call.ts';
import type { Handler } from './session.ts';

/** A tool, resource or prompt: how it is listed, and the result of using it. */
export interface Entry {
  readonly listed: JsonObject;
  use(args: JsonObject): JsonObject;
}

export type Catalog = Readonly<Record<(typeof LISTS)[number]['key'], readonly Entry[]>>;

/** Lists and serves a set of tools, resources and prompts. */
export function catalog(entries: Catalog): Handler {
  return {
    answer(call) {
      const outcome = serve(entries, call);
      if (outcome) call.reply(outcome);
    },
  };
}

function serve(entries: Catalog, { request: { method, params }, era }: ServerCall): Outcome | undefined {
  const list = LISTS.find((each) => each.method === method);
  if (list && params.cursor !== undefined) return rpcError(INVALID_PARAMS, msg`Unknown cursor.`);
  if (list) return { result: { [list.key]: entries[list.key].map((entry) => entry.listed) } };
  const args = asObject(params.arguments) ?? {};
  const [name = '', uri = ''] = [asString(params.name), asString(params.uri)];
  if (method === 'tools/call') {
    const tool = entries.tools.find(({ listed }) => listed.name === name);
    return tool ? { result: tool.use(args) } : rpcError(INVALID_PARAMS, msg`Unknown tool: ${name}`);
  }
  if (method === 'resources/read') {
    const resource = entries.resources.find(({ listed }) => listed.uri === uri);
    return resource
      ? { result: resource.use({}) }
      : rpcError(era.missingResourceCode, msg`Unknown resource: ${uri}`, { uri });
  }
  if (method !== 'prompts/get') return undefined;
  const prompt = entries.prompts.find(({ listed }) => listed.name === name);
  if (!prompt) return rpcError(INVALID_PARAMS, msg`Unknown prompt: ${name}`);
  const required = objectsIn(prompt.listed.arguments).filter((argument) => argument.required === true);
  const missing = required
    .map((argument) => asString(argument.name) ?? '')
    .find((key) => at(args, key) === undefined);
  return missing === undefined
    ? { result: prompt.use(args) }
    : rpcError(INVALID_PARAMS, msg`Missing argument: ${missing}`);
}
