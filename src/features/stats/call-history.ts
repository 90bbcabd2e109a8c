import { comparablePart } from '../../core/answer/comparable-part.ts';
import { maskVolatile } from '../../core/answer/volatile.ts';
import { BoundedMap } from '../../core/base/bounded-map.ts';
import { at, type Json, members } from '../../core/base/json.ts';
import { formatPointer } from '../../core/base/json-pointer.ts';
import { canonicalJson, sameJson, writeJson } from '../../core/base/json-write.ts';
import { nodeCrypto } from '../../core/base/lazy-modules.ts';
import type { Connection } from '../../core/trace/connection.ts';
import type { JoinedCall } from '../../core/trace/joined-calls.ts';
import { BLIND_MASK } from '../../core/trace/placeholder.ts';
import type { Struggle } from './argument-check.ts';

const MAX_REMEMBERED_CALLS = 20_000;
/** In characters of arguments. */
const ERRORS_CAPACITY = 4_000_000;
const ERROR_OVERHEAD = 200;
/** A model may look something up before it tries again. */
const MAX_CALLS_BETWEEN = 3;
/** A longer answer is compared as it is, since the search for times is slow. */
const MAX_MASKED_LENGTH = 4096;

interface FailedCall {
  readonly args: Json;
  readonly endLine: number;
  readonly number: number;
}

/** One client's connection to one server. */
interface Conversation {
  readonly id: number;
  calls: number;
}

/** Compares each call with the earlier ones of its conversation. */
export class CallHistory {
  /** The hash of each call's last answer, by the hash of the call. */
  readonly #answers = new BoundedMap<string, string>(MAX_REMEMBERED_CALLS);
  readonly #errors = new BoundedMap<string, FailedCall>(ERRORS_CAPACITY);
  readonly #conversations = new WeakMap<Connection, Conversation>();
  #conversationCount = 0;

  add(tool: string, args: Json, call: JoinedCall): Struggle[] {
    const { connection } = call.first;
    const conversation = this.#conversations.get(connection) ?? { id: this.#conversationCount++, calls: 0 };
    this.#conversations.set(connection, conversation);
    const key = `${conversation.id} ${tool}`;
    const number = conversation.calls++;
    const { outcome, answer, line, endLine } = call;
    // Sending a call again that got no answer, or that needed a login, is the client's doing.
    if (!answer || outcome === 'http_failure') return [];
    const text = canonicalJson(args);
    const struggles: Struggle[] = [];
    if (this.#isRepeat(`${key}\n${text}`, writeJson(comparablePart(answer))))
      struggles.push({ kind: 'repeats', subject: '' });

    const failed = this.#errors.get(key);
    // A call that was sent before the error came is no reaction to it.
    if (outcome === 'result' && failed && failed.endLine < line) {
      this.#errors.delete(key);
      if (number - failed.number <= MAX_CALLS_BETWEEN + 1 && !sameJson(failed.args, args))
        struggles.push({ kind: 'corrections', subject: changedNames(failed.args, args).join(', ') });
    } else if (outcome !== 'result')
      this.#errors.set(key, { args, endLine, number }, key.length + text.length + ERROR_OVERHEAD);
    return struggles;
  }

  /** Asking again is no waste if the answer has changed, as when one polls, or reads after a write. */
  #isRepeat(request: string, answer: string): boolean {
    if (request.includes(BLIND_MASK)) return false;
    const key = hash(request);
    const before = this.#answers.get(key);
    return (
      this.#answers.set(key, hash(answer.length > MAX_MASKED_LENGTH ? answer : maskVolatile(answer))) ===
      before
    );
  }
}

function hash(text: string): string {
  return nodeCrypto().hash('sha256', text, 'base64');
}

function changedNames(before: Json, after: Json): string[] {
  const names = new Set([...members(before), ...members(after)].map(([name]) => name));
  return [...names]
    .filter((name) => !sameJson(at(before, name), at(after, name)))
    .map((name) => formatPointer([name]));
}
