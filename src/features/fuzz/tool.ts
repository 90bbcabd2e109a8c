import { keyOf } from '../../core/answer/id-evidence.ts';
import { asNumber, asString, at, type JsonObject } from '../../core/base/json.ts';
import { forEachLeaf } from '../../core/base/json-leaves.ts';
import { spaced } from '../../core/schema/inputs/text-kinds.ts';
import { ToolInputs } from '../../core/schema/inputs/tool-inputs.ts';
import type { Variation } from '../../core/schema/inputs/variations.ts';
import { type Parameter, parametersOf } from '../../core/schema/parameters.ts';
import { compileValidator, type Validator } from '../../core/schema/validator.ts';

const READS =
  /\b(?:get|list|search|find|read|show|describe|count|query|lookup|view|fetch|stats|statistics|summary|summari[sz]e|report|export|history|info|balance|preview|check)\b/;
const WRITES =
  /^(?:create|add|set|update|write|put|save|mark|record|check (?:in|out)|start|run|send|schedule|request|generate|import|submit|publish|make|build|queue|new|edit|rename|share|file)\b(?! (?:info|stats|search|list))/;
const DESTROYS =
  /delete|\b(?:del|remove|rm|drop|purge|wipe|erase|destroy|truncate|clear|reset|kill|terminate|prune|trash|discard|flush\w*|shut ?down|reboot|uninstall|unlink|revoke|overwrite)\b/;
const SAYS_IT_DESTROYS =
  /^(?:permanently |irreversibly )?(?:deletes?|removes?|erases?|destroys?) (?!duplicate|whitespace|stop ?words)|cannot be undone|irreversibl/i;
/** An action of a tool that does several things. */
const DESTROYS_ALL =
  /^(?:(?:delete|remove|drop|clear|reset|kill) ?(?:all|everything)|purge|wipe|truncate|flush ?all|shut ?down|reboot)$/;
const OPENS_WORK =
  /^(?:\w+ )?(?:log ?in|sign ?in|auth(?:enticate)?|connect|init(?:iali[sz]e)?|(?:start|open) session)\b/;
const PROCESS_ID = /\b(?:p?pids?|pgid|process ids?)$/;
/** No process has a higher id on Linux. */
const MAX_PROCESS_ID = 2 ** 22;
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
  /** The other tools may work only after it, as after a login. */
  readonly opensWork: boolean;
  readonly inputs: ToolInputs;
  readonly validate: Validator;
  readonly #isNamed: boolean;
  /** The arguments that may ask for a delay. */
  readonly #waits: readonly Parameter[];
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
    this.opensWork = this.effect === 'writes' && OPENS_WORK.test(spaced(this.name));
    this.#isNamed = isNamed;
    this.#waits = parametersOf(definition.inputSchema).filter(({ name }) => WAITING.test(spaced(name)));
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

  /** Whether the call could hit what this run did not make. `linked` names the arguments that came from an answer. */
  mayHarm(args: JsonObject, linked: readonly string[]): boolean {
    let isSo = false;
    forEachLeaf(args, (leaf, path) => {
      const key = keyOf(path);
      const isProcess = PROCESS_ID.test(spaced(key)) && !linked.includes(key) && leaf !== null;
      isSo ||=
        isProcess &&
        (typeof leaf === 'string' ? !/[a-z]/i.test(leaf) : true) &&
        !(Number(leaf) > MAX_PROCESS_ID && Number(leaf) < 2 ** 31);
      isSo ||=
        !this.#isNamed && typeof leaf === 'string' && leaf.length < 30 && DESTROYS_ALL.test(spaced(leaf));
    });
    return isSo;
  }

  /** Whether the arguments ask the tool to take its time, so that silence is no hang. */
  isAskedToWait(args: JsonObject): boolean {
    return this.#waits.some(({ name, value }) => (asNumber(args[name] ?? value.default) ?? 0) > 1);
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
  const isListing =
    /^(?:get|list|search|find|read|show|count|restore|un)/.test(words) && !/^un(?:install|link)/.test(words);
  if ((DESTROYS.test(words) && !isListing) || SAYS_IT_DESTROYS.test(asString(definition.description) ?? ''))
    return 'destroys';
  return readsOnly !== false && READS.test(words) && !WRITES.test(words) ? 'reads' : 'writes';
}
