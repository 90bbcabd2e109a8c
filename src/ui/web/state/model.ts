import {
  asArray,
  asNumber,
  asObject,
  asString,
  at,
  type Json,
  type JsonObject,
  objectsIn,
} from '../../../core/base/json.ts';
import { writeJson } from '../../../core/base/json-write.ts';
import { shorten } from '../../../core/base/text.ts';
import { escapeLine } from '../../view/escape.ts';

const MAX_KEPT_TEXT_LENGTH = 100_000;

export interface Session {
  readonly id: string;
  readonly name: string;
  readonly mode: string;
  readonly hasOwnMode: boolean;
  /** The client's name and version, such as "inspector 1.2". */
  readonly client: string;
  readonly protocolVersion: string;
  readonly endpoint: string;
  readonly ownTools: readonly JsonObject[] | undefined;
  readonly presets: readonly JsonObject[];
  /** The tools that it had when it ended. An open session has none. */
  readonly lastTools?: readonly JsonObject[];
}

export interface Call {
  readonly id: string;
  readonly sessionId: string;
  readonly tool: string;
  readonly args: JsonObject;
  readonly status: string;
  readonly startedAt: string;
  /** When the call times out, by this browser's clock, which may differ from the server's. */
  readonly deadline: number;
  readonly wantsProgress: boolean;
  readonly canForward: boolean;
  readonly argumentProblem: string | undefined;
  readonly inputs: readonly Json[];
  readonly forwardedArgs: JsonObject | undefined;
  /** The real server's `{result}` or `{error}`, under review. */
  readonly upstream: JsonObject | undefined;
  readonly answeredBy: string | undefined;
  readonly fault: string | undefined;
  /** The delay, progress and the like of its response. */
  readonly settings: JsonObject | undefined;
  readonly isError: boolean;
  /** The `{result}` or `{error}` as JSON, cut off if it is very long. */
  readonly outcome: string | undefined;
  readonly seconds: number | undefined;
}

export function textAt(value: Json | undefined, ...path: readonly string[]): string {
  return asString(at(value, ...path)) ?? '';
}

export function nameAndVersion(info: Json | undefined): string {
  return escapeLine(shorten(`${textAt(info, 'name')} ${textAt(info, 'version')}`.trim(), 200));
}

/** The text is copied, because a slice would keep the whole long string in memory. */
export function keptPart(text: string): string {
  return structuredClone(shorten(text, MAX_KEPT_TEXT_LENGTH));
}

export function readSession(data: JsonObject): Session {
  return {
    id: textAt(data, 'session_id'),
    name: textAt(data, 'name'),
    mode: textAt(data, 'mode'),
    hasOwnMode: textAt(data, 'own_mode') !== '',
    client: nameAndVersion(data.client_info),
    protocolVersion: textAt(data, 'protocol_version'),
    endpoint: textAt(data, 'endpoint') || textAt(data, 'transport'),
    ownTools: data.own_tools ? objectsIn(data.own_tools) : undefined,
    presets: objectsIn(data.presets),
  };
}

export function readCall(data: JsonObject): Call {
  const { result, error } = data;
  return {
    id: textAt(data, 'call_id'),
    sessionId: textAt(data, 'session_id'),
    tool: textAt(data, 'tool'),
    args: asObject(data.arguments) ?? {},
    status: data.is_cut_off ? 'cut_off' : textAt(data, 'status'),
    startedAt: textAt(data, 'started_at'),
    deadline: Date.now() + (asNumber(data.seconds_left) ?? 0) * 1000,
    wantsProgress: data.wants_progress === true,
    canForward: data.can_forward === true,
    argumentProblem: asString(data.argument_problem),
    inputs: asArray(data.inputs) ?? [],
    forwardedArgs: asObject(data.forwarded_arguments),
    upstream: asObject(data.upstream),
    answeredBy: asString(data.answered_by),
    fault: asString(data.fault),
    settings: asObject(data.settings),
    isError: error !== undefined || at(result, 'isError') === true,
    outcome: (result ?? error) === undefined ? undefined : keptPart(writeJson({ result, error })),
    seconds: asNumber(data.duration_s),
  };
}

export function isOpen({ status }: Call): boolean {
  return status === 'pending' || status === 'running';
}
