import { BoundedMap } from '../../../core/base/bounded-map.ts';
import { asString, at, type Json, objectsIn } from '../../../core/base/json.ts';
import { writeJson } from '../../../core/base/json-write.ts';
import { msg, type Text } from '../../../core/base/text.ts';
import { checkOutputAgainst, type OutputMismatch } from '../../../core/contract/check-output.ts';
import { isJsonInString, rejectedValue, SchemaCheck } from '../../../core/contract/schema-check.ts';
import { type Response, targetOf } from '../../../core/protocol/message.ts';
import type { Rejection } from '../../../core/schema/validator.ts';
import type { Call } from '../../../core/trace/call.ts';
import type { Causes, Occurrence } from '../causes.ts';
import type { ConnectionState, LocatedStep, Observer } from '../connection-state.ts';
import type { CauseName } from '../rules.ts';
import { excerpt, messagePattern } from '../wording.ts';

/** In characters of schema text. */
const TOOLS_CAPACITY = 16_000_000;
const TOOL_OVERHEAD = 300;
const MAX_SERVERS = 2000;

interface Tool {
  readonly input: string | undefined;
  readonly output: string | undefined;
  readonly listedAt: number;
}

type OccurrenceSource = Pick<Occurrence, 'cause' | 'subject' | 'line'>;

/** Checks each call against the schemas that its server had listed by then. */
export class Schemas implements Observer {
  /** The rules that have had nothing to judge yet, and why. */
  readonly unchecked = new Map<CauseName, Text>([
    ['invalid-arguments', msg`No call follows a listing of its tool.`],
    ['invalid-output', msg`No result is from a tool that was listed with an output schema.`],
  ]);
  readonly #causes: Causes;
  readonly #checker = new SchemaCheck();
  readonly #tools = new BoundedMap<string, Tool>(TOOLS_CAPACITY);
  readonly #changedAt = new BoundedMap<string, number>(MAX_SERVERS);
  readonly #judged = new WeakSet<Call>();
  readonly #waiting: { readonly place: OccurrenceSource; readonly schema: string; readonly value: Json }[] =
    [];

  constructor(causes: Causes) {
    this.#causes = causes;
  }

  see({ step: { kind, message, call }, line, connection }: LocatedStep): void {
    if (message?.kind === 'notification' && message.method === 'notifications/tools/list_changed')
      this.#changedAt.set(scopeOf(connection), line);
    if (call?.request.method === 'tools/list' && message?.kind === 'response')
      this.#learn(message, connection, line);
    if (call?.request.method !== 'tools/call') return;
    const scope = scopeOf(connection);
    const name = targetOf(call.request) ?? '';
    const tool = this.#tools.get(`${scope}\n${name}`);
    if (!tool || tool.listedAt < (this.#changedAt.get(scope) ?? 0)) return;
    const subject = excerpt(name, 200);
    const sentOn = connection.lineOf(call);
    // A script may send its call without waiting for the list, which has then come by the answer.
    const isDue = kind === 'request' || (kind === 'response' && !this.#judged.has(call));
    if (isDue && tool.input) {
      this.#judged.add(call);
      const value = call.request.params.arguments ?? {};
      this.#waiting.push({
        place: { subject, line: sentOn, cause: 'invalid-arguments' },
        schema: tool.input,
        value,
      });
    }
    if (message?.kind === 'response' && tool.output && message.result !== undefined)
      this.#waiting.push({
        place: { subject, line, cause: 'invalid-output' },
        schema: tool.output,
        value: message.result,
      });
  }

  async catchUp(): Promise<void> {
    for (const { place, schema, value } of this.#waiting.splice(0)) {
      const validity =
        place.cause === 'invalid-output'
          ? await checkOutputAgainst(schema, value, this.#checker)
          : await this.#checker.check(schema, value);
      if (!validity) continue;
      if (validity.status !== 'unchecked') this.unchecked.delete(place.cause);
      else if (this.unchecked.has(place.cause)) this.unchecked.set(place.cause, validity.reason);
      if (validity.status === 'invalid') this.#causes.note(mismatch(place, validity, value));
    }
  }

  #learn({ result }: Response, connection: ConnectionState, listedAt: number): void {
    for (const { name, inputSchema, outputSchema } of objectsIn(at(result, 'tools'))) {
      const [input, output] = [inputSchema, outputSchema].map((schema) =>
        schema ? writeJson(schema) : undefined,
      );
      const key = `${scopeOf(connection)}\n${asString(name)}`;
      const weight = key.length + (input?.length ?? 0) + (output?.length ?? 0) + TOOL_OVERHEAD;
      this.#tools.set(key, { input, output, listedAt }, weight);
    }
  }
}

/** Each launch is a server of its own, while HTTP clients share one. */
function scopeOf({ isHttp, server, id }: ConnectionState): string {
  return isHttp ? server : id;
}

function mismatch(place: OccurrenceSource, rejection: Rejection | OutputMismatch, whole: Json): Occurrence {
  const value = ('value' in rejection ? rejection.value : undefined) ?? whole;
  const pointer = excerpt(rejection.pointer);
  const rejected = rejectedValue(rejection, value);
  const shown =
    rejected === undefined || pointer === '' ? writeJson(value) : `${pointer} = ${writeJson(rejected)}`;
  const common = {
    ...place,
    pointer: pointer || undefined,
    kind: `${messagePattern(pointer)} ${rejection.keyword}`,
    shows: [shown],
  };
  if ('message' in rejection) return { ...common, message: rejection.message, hint: rejection.hint };
  const { reason } = rejection;
  if (isJsonInString(rejection, value)) {
    return {
      ...common,
      kind: `${common.kind} json`,
      message: msg`The argument at ${pointer || '/'} is JSON inside a string, but it ${reason}.`,
      hint: msg`Some clients do this to a parameter that is typed only by $ref or a union. Give it a plain "type" too.`,
    };
  }
  return {
    ...common,
    message: msg`The arguments break the input schema at ${pointer || '/'}: the value ${reason}.`,
    hint: msg`Fix the caller. If that is a model, say in the parameter's description what is expected.`,
  };
}
