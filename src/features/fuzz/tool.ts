import { asNumber, asString, at, type JsonObject } from '../../core/base/json.ts';
import { spaced } from '../../core/schema/inputs/text-kinds.ts';
import { ToolInputs } from '../../core/schema/inputs/tool-inputs.ts';
import type { Variation } from '../../core/schema/inputs/variations.ts';
import { parametersOf } from '../../core/schema/parameters.ts';
import { compileValidator, type Validator } from '../../core/schema/validator.ts';

const READS =
  /\b(?:get|list|search|find|read|show|describe|count|query|lookup|view|fetch|stats|statistics|summary|summari[sz]e|report|export|history|info|balance|preview|check)\b/;
const WRITES = /^(?:create|add|set|update|write|put|save|mark|record|check (?:in|out))\b/;
const DESTROYS =
  /\b(?:delete|del|remove|rm|drop|purge|wipe|erase|destroy|truncate|clear|reset|kill|terminate|prune)\b/;
const WAITING = /\b(?:sleep|wait|delay|timeout|duration|interval|seconds?|secs?|ms|millis\w*)\b/;
/** A tool that always takes this long is called less often. */
const SLOW_MS = 150;

/** What a tool does to the server's state, as far as its annotations and its name say. It orders the calls. */
export type Effect = 'reads' | 'writes' | 'destroys';

/** A tool under test, with what the run has seen of it. */
export class Tool {
  readonly name: string;
  readonly definition: JsonObject;
  readonly effect: Effect;
  /** It seems to destroy data and was not named, so it is given only what this run has made. */
  readonly isGuarded: boolean;
  readonly inputs: ToolInputs;
  readonly validate: Validator;
  calls = 0;
  invalidCalls = 0;
  /** Of its calls with valid arguments. */
  successes = 0;
  lastRefusal: string | undefined;
  fastestMs = Number.POSITIVE_INFINITY;
  slowestMs = 0;

  private constructor(definition: JsonObject, isNamed: boolean, validate: Validator) {
    this.name = asString(definition.name) ?? '';
    this.definition = definition;
    this.effect = effectOf(definition, spaced(this.name));
    this.isGuarded =
      this.effect === 'destroys' && !isNamed && at(definition, 'annotations', 'destructiveHint') !== false;
    this.inputs = new ToolInputs(definition.inputSchema);
    this.validate = validate;
  }

  static async from(definition: JsonObject, isNamed: boolean): Promise<Tool> {
    return new Tool(definition, isNamed, await compileValidator(definition.inputSchema ?? true));
  }

  get isSlow(): boolean {
    return this.successes > 0 && this.fastestMs > SLOW_MS;
  }

  variations(...kinds: readonly Variation['kind'][]): Variation[] {
    return this.inputs.variations.filter(({ kind }) => kinds.includes(kind));
  }

  /** Whether the arguments ask the tool to take its time, so that silence is no hang. */
  isAskedToWait(args: JsonObject): boolean {
    return parametersOf(this.definition.inputSchema).some(
      ({ name, value }) => WAITING.test(spaced(name)) && (asNumber(args[name] ?? value.default) ?? 0) > 1,
    );
  }
}

export function isDestructive(definition: JsonObject): boolean {
  return (
    at(definition, 'annotations', 'destructiveHint') === true &&
    at(definition, 'annotations', 'readOnlyHint') !== true
  );
}

function effectOf(definition: JsonObject, words: string): Effect {
  const readsOnly = at(definition, 'annotations', 'readOnlyHint');
  if (readsOnly === true) return 'reads';
  if (DESTROYS.test(words)) return 'destroys';
  return readsOnly !== false && READS.test(words) && !WRITES.test(words) ? 'reads' : 'writes';
}
