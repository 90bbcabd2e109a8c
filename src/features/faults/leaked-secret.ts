import { hasFailed } from '../../core/answer/answer-view.ts';
import { asString, type JsonObject } from '../../core/base/json.ts';
import { writeJson } from '../../core/base/json-write.ts';
import type { ResultOrError } from '../../core/protocol/message.ts';
import type { Secret } from '../../core/redaction/secret-search.ts';
import { MARK } from '../../core/schema/inputs/plain-value.ts';
import { spaced } from '../../core/schema/inputs/text-kinds.ts';
import { parametersOf } from '../../core/schema/parameters.ts';

const ISSUES_SECRETS =
  /\b(?:log ?in|sign ?in|authenticate)\b|\b(?:create|generate|issue|new|mint|rotate|refresh|reset)\b.*\b(?:token|key|secret|password|credentials?|session|jwt)$/;
const HANDLE =
  /\b(?:page|next|cursor|continuation|confirm\w*|resume|sync|idempotency|share|invite|undo|lock)\b/;

export interface SecretContext {
  /** It knows the secrets that the server was started with, and has learnt nothing from the traffic. */
  secretsIn(text: string): readonly Secret[];
  readonly tools: readonly JsonObject[];
  /** A client that sent a value may get it back. */
  wasSent(value: string): boolean;
}

/** A credential in an answer, unless handing it out is the tool's job, or it is a handle for a later call. */
export function leakedSecret(
  tool: JsonObject,
  { result, error }: ResultOrError,
  context: SecretContext,
): Secret | undefined {
  if (!hasFailed({ result, error }) && ISSUES_SECRETS.test(spaced(asString(tool.name) ?? '')))
    return undefined;
  const text = writeJson(error ?? result ?? null);
  return context.secretsIn(text).find(({ value, start, position, name, grade }) => {
    if (value.toLowerCase().includes(MARK) || context.wasSent(value)) return false;
    if (position === 'format' || name.kind === 'password') return true;
    if (name.kind !== 'secret' && (name.kind !== 'token' || grade !== 'follow')) return false;
    const label = spaced(/([\w-]+)\W*$/.exec(text.slice(Math.max(0, start - 60), start))?.[1] ?? '');
    const isParameter = (): boolean =>
      context.tools.some(({ inputSchema }) =>
        parametersOf(inputSchema).some((each) => spaced(each.name) === label),
      );
    return name.kind === 'secret' || !(label === 'token' || HANDLE.test(label) || isParameter());
  });
}
