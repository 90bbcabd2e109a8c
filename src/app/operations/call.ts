import { Failure } from '../../core/base/failure.ts';
import type { Json, JsonObject } from '../../core/base/json.ts';
import { msg } from '../../core/base/text.ts';
import { memberOf, summaryOf, typesOf } from '../../core/schema/parameters.ts';
import { typedValue } from '../../net/client/typed-value.ts';
import type { Server } from '../../net/transport/server-address.ts';
import type { Runtime } from '../runtime.ts';
import { findListed } from '../servers/find-listed.ts';
import type { ConnectOptions } from '../servers/open-server.ts';
import type { ServerSpec } from '../servers/server-settings.ts';
import { outputNotes, unknownArgumentNotes } from './call-notes.ts';
import type { TimedAnswer } from './request.ts';
import { askOnce, PROGRESS_TOKEN } from './request.ts';

export interface ToolArguments {
  /** Sent as they are. */
  readonly args: JsonObject;
  /** Further arguments as text, which take the types that the tool's schema gives them. */
  readonly textArgs?: readonly (readonly [key: string, text: string])[] | undefined;
}

export interface CallOptions extends ConnectOptions, ToolArguments {
  readonly tool: string;
}

/** Calls one tool, and follows its task if it becomes one. */
export async function call(
  runtime: Runtime,
  server: ServerSpec | Server,
  { tool: name, args, textArgs, ...options }: CallOptions,
): Promise<TimedAnswer> {
  let definition: JsonObject | undefined;
  const timed = await askOnce(runtime, server, options, async (client) => {
    definition = await findListed(client, 'tools', name);
    return client.callTool(name, argumentsFor(runtime, definition, { args, textArgs }), {
      definition,
      progressToken: PROGRESS_TOKEN,
      onTaskStatus: (status, message) =>
        runtime.note(message ? msg`task ${status}: ${message}` : msg`task ${status}`),
    });
  });
  for (const note of await outputNotes(definition, timed.answer.result)) runtime.note(note);
  return timed;
}

/** What is sent to a tool. It notes the arguments that the tool does not have. */
export function argumentsFor(
  { note }: Runtime,
  tool: JsonObject | undefined,
  { args, textArgs = [] }: ToolArguments,
): JsonObject {
  const typed = textArgs.map(([key, text]) => [key, typedArgument(tool, key, text)]);
  const sent: JsonObject = typed.length > 0 ? { ...args, ...Object.fromEntries(typed) } : args;
  for (const text of unknownArgumentNotes(tool, sent)) note(text);
  return sent;
}

function typedArgument(tool: JsonObject | undefined, key: string, text: string): Json {
  const types = typesOf(memberOf(summaryOf(tool?.inputSchema), key));
  const value = typedValue(text, types);
  if (value !== undefined) return value;
  throw new Failure(
    'usage',
    msg`The argument ${key} must be of type ${[...types].join(' | ')}, and ${`${key}=${text}`} is not.`,
    {
      hint: msg`Write arrays and objects as JSON. To send a wrong value on purpose, use --args.`,
    },
  );
}
