import { BoundedMap } from '../../core/base/bounded-map.ts';
import { at, type Json, members } from '../../core/base/json.ts';
import { parseJson } from '../../core/base/json-parse.ts';
import { formatPointer } from '../../core/base/json-pointer.ts';
import { msg, type Text } from '../../core/base/text.ts';
import { SchemaCheck } from '../../core/contract/schema-check.ts';
import { parametersOf } from '../../core/schema/parameters.ts';
import { hasPlaceholder } from '../../core/trace/placeholder.ts';
import type { StruggleKind } from './report.ts';

/** In characters of schema text. */
const CACHE_CAPACITY = 4_000_000;
const COMBINING_KEYWORDS = ['$ref', 'allOf', 'anyOf', 'oneOf', 'if', 'dependentSchemas', 'dependencies'];
const INVITES_NAMES = /"patternProperties"|"(?:additional|unevaluated)Properties":(?!false)|"\$ref":"[^#]/;

export interface Struggle {
  readonly kind: StruggleKind;
  readonly subject: string;
  readonly reason?: string | undefined;
}

/** Compares a call's arguments with the schema that its tool was listed with. */
export class ArgumentCheck {
  readonly #schemas = new SchemaCheck();
  readonly #knownNames = new BoundedMap<string, (name: string) => boolean>(CACHE_CAPACITY);
  readonly #say: (text: Text) => string;

  constructor(say: (text: Text) => string) {
    this.#say = say;
  }

  /** Gives `undefined` if the schema cannot be used. */
  async struggles(schema: string, args: Json): Promise<Struggle[] | undefined> {
    const validity = await this.#schemas.check(schema, args);
    if (validity.status === 'unchecked') return undefined;
    const isKnown =
      this.#knownNames.get(schema) ?? this.#knownNames.set(schema, knownNames(schema), schema.length);
    const struggles = members(args)
      .filter(([name]) => !isKnown(name) && !hasPlaceholder(name))
      .map(([name]): Struggle => ({ kind: 'inventedArguments', subject: formatPointer([name]) }));
    if (validity.status === 'invalid')
      struggles.push({
        kind: 'invalidArguments',
        subject: validity.pointer || '/',
        reason: this.#say(validity.keyword === 'required' ? msg`is missing` : validity.reason),
      });
    return struggles;
  }
}

/** Most schemas tolerate any name. A name is invented only if the schema lists its arguments and asks for no others. */
function knownNames(text: string): (name: string) => boolean {
  const schema = parseJson(text);
  const declared = new Set(parametersOf(schema).map(({ name }) => name));
  if (COMBINING_KEYWORDS.some((keyword) => at(schema, keyword) !== undefined)) {
    // A condition may declare a name that no summary shows.
    const isOpen = declared.size === 0 || INVITES_NAMES.test(text);
    return (name) => isOpen || text.includes(JSON.stringify(name));
  }
  const others = at(schema, 'additionalProperties') ?? at(schema, 'unevaluatedProperties');
  const listsAll = others === undefined ? at(schema, 'properties') !== undefined : others === false;
  return (name) => !listsAll || at(schema, 'patternProperties') !== undefined || declared.has(name);
}
