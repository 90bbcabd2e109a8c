import type { ToolArguments } from '../../app/operations/call.ts';
import type { TimedAnswer } from '../../app/operations/request.ts';
import { SavedContent } from '../../app/saved-content.ts';
import type { ConnectOptions } from '../../app/servers/open-server.ts';
import {
  asNumber,
  asString,
  at,
  ExactNumber,
  isArray,
  type Json,
  type JsonObject,
  members,
} from '../../core/base/json.ts';
import { writeJson } from '../../core/base/json-write.ts';
import { msg, type Text } from '../../core/base/text.ts';
import { formatDuration } from '../../core/base/units.ts';
import { CAPABILITY_MISSING } from '../../core/protocol/errors.ts';
import type { Notification, ResultOrError } from '../../core/protocol/message.ts';
import type { Sink } from '../../core/trace/sink.ts';
import { Steps } from '../../core/trace/steps.ts';
import { LiveView } from '../view/live-view.ts';
import { bareResultLines, errorLines, resultLines } from '../view/result-view.ts';
import { stepJson } from '../view/step-json.ts';
import { countsText } from '../view/summary-view.ts';
import { ANSWER_FLAGS } from './answer-flags.ts';
import { CLIENT_FLAGS, connectOptions } from './client-flags.ts';
import { type Context, jsonFlag } from './context.ts';
import { NEGATIVE, SUCCESS } from './exit-codes.ts';
import { anyText, optional, toggle } from './flag.ts';
import { readJsonFlag } from './json-input.ts';
import { fullFlag } from './view-flags.ts';

const noWireFlag = toggle('--no-wire', msg`print only the result, without the frames`);
const resultFlag = toggle(
  '--result',
  msg`print the bare content; with --json, the result on one line, without the frames`,
);
const saveFlag = optional(
  '--save <folder>',
  msg`write images, audio and blobs to new files in this folder, and print their names`,
  anyText,
);

export const argsFlag = optional(
  '--args <json|@file|->',
  msg`the arguments as a JSON object, sent as typed`,
  anyText,
);

/** What `call`, `read`, `prompt` and `request` share. */
export const VERB_FLAGS = [
  resultFlag,
  saveFlag,
  noWireFlag,
  fullFlag,
  jsonFlag,
  ...ANSWER_FLAGS,
  ...CLIENT_FLAGS,
];

/** Runs an operation that makes one request, and prints its frames and its answer. */
export async function runVerb(
  context: Context,
  method: string,
  operation: (options: ConnectOptions) => Promise<TimedAnswer>,
): Promise<number> {
  const { out, wantsJson } = context;
  const frames: JsonObject[] = [];
  const isBare = context.get(resultFlag);
  const folder = context.get(saveFlag);
  if (folder === '') throw context.usageFailure(msg`--save needs a folder.`);
  const saved = folder === undefined ? undefined : new SavedContent(folder, context.note);
  // Frames are drawn as they come, and would show the Base64 that is to be saved.
  const showsWire = !wantsJson && !isBare && !saved && !context.get(noWireFlag);
  const view = showsWire
    ? new LiveView(out, {
        detail: 'frame',
        isFull: context.get(fullFlag),
        showsHttp: false,
        isLossless: true,
        shows: ({ event, kind }) => event.kind === 'frame' || kind === 'cancellation',
      })
    : undefined;
  const { answer, ms } = await operation({
    ...connectOptions(context, true),
    rawSink: wantsJson && !isBare ? collectFrames(frames) : view,
    onNotification: (notification) => showsWire || isBare || showProgress(context, notification),
  });
  const { result, error } = answer;
  for (const advice of adviceOn(answer)) context.note(advice);
  if (error === undefined) saved?.save(result);
  const named = (value: Json): Json => saved?.named(value) ?? value;
  const outcome = error === undefined ? { result } : { error };
  const isToolError = at(result, 'isError') === true;
  if (view)
    out.print(out.paint.dim(out.say(msg`${countsText(view.finish())}, ${formatDuration(ms)} in all`)), '');
  if (wantsJson && isBare) out.print(writeJson(named(outcome)));
  else if (wantsJson) context.printJson(named({ ...outcome, frames }));
  else if (error !== undefined) out.printAll(errorLines(out, error));
  else {
    if (isBare && isToolError) context.note(msg`The tool reported an error:`);
    out.printAll((isBare ? bareResultLines : resultLines)(out, method, named(result ?? null)));
  }
  return error !== undefined || isToolError ? NEGATIVE : SUCCESS;
}

function collectFrames(frames: JsonObject[]): Sink {
  const steps = new Steps();
  return {
    write(event) {
      for (const step of steps.of(event)) if (event.kind === 'frame') frames.push(stepJson(step));
    },
  };
}

function showProgress({ note }: Context, { method, params }: Notification): void {
  if (method !== 'notifications/progress') return;
  const amount = [params.progress, params.total]
    .flatMap((value) => (value === undefined ? [] : [writeJson(value)]))
    .join('/');
  note(msg`progress ${`${amount} ${asString(params.message) ?? ''}`.trim()}`);
}

function adviceOn({ result, error }: ResultOrError): Text[] {
  if (asNumber(at(error, 'code')) === CAPABILITY_MISSING) {
    return [
      msg`The server needs input from the client. Give it with --elicit, --sample or --root, or run this on a terminal.`,
    ];
  }
  const unsafe = unsafeInteger(at(result, 'structuredContent'));
  return unsafe
    ? [msg`The result holds the integer ${unsafe}, which JavaScript clients round. Send such ids as strings.`]
    : [];
}

function unsafeInteger(root: Json | undefined): string | undefined {
  const queue = [root];
  for (const value of queue) {
    if (value instanceof ExactNumber && /^-?\d{16,}$/.test(value.text)) return value.text;
    for (const inner of isArray(value) ? value : members(value).map(([, item]) => item)) queue.push(inner);
  }
  return undefined;
}

export async function takeToolArguments(context: Context): Promise<ToolArguments> {
  const textArgs = takePairs(context);
  return { args: (await readJsonFlag(context, argsFlag)) ?? {}, textArgs };
}

/** The remaining words, as `key=value` pairs. */
export function takePairs(context: Context): [key: string, text: string][] {
  return context.takeRest().map((word) => {
    const at = word.indexOf('=');
    if (at < 1)
      throw context.usageFailure(
        msg`"${word}" is not of the form key=value. A server's command needs quotes around it, or -- before it.`,
      );
    return [word.slice(0, at), word.slice(at + 1)];
  });
}
