import { asNumber, at, type Json, type JsonObject, members, without } from '../../../../core/base/json.ts';
import { parseJson } from '../../../../core/base/json-parse.ts';
import { sameJson, writeJson } from '../../../../core/base/json-write.ts';
import { msg } from '../../../../core/base/text.ts';
import { choicesOf, type Parameter, parametersOf, typesOf } from '../../../../core/schema/parameters.ts';
import { bodyOf, type Field, OTHERS, type Values } from '../../forms/field.ts';

/** A form for a tool's arguments. A field's path is its number, since a name may hold a dot. */
export interface ArgumentForm {
  readonly fields: readonly Field[];
  readonly values: Values;
  /** Throws a `RequestError` that names the field at fault. */
  argumentsOf(values: Values): JsonObject;
}

/** Nothing is required and no value is lost: one that does not fit its field gets a JSON field. */
export function argumentForm(schema: Json | undefined, given: JsonObject): ArgumentForm {
  const parameters = parametersOf(schema);
  const own = parameters.map((parameter, index) => {
    const value = at(given, parameter.name);
    const field = fieldOf(parameter, `#${index}`, value);
    const isWords = field.type === 'line' || field.type === 'text';
    const text =
      value === undefined
        ? ''
        : isWords && typeof value === 'string'
          ? value
          : writeJson(value, { indent: 2 });
    return { name: parameter.name, field, text };
  });
  const others = without(given, ...own.map(({ name }) => name));
  const fields = [...own.map(({ field }) => field), OTHERS];
  return {
    fields,
    values: {
      ...Object.fromEntries(own.map(({ field, text }) => [field.path, text])),
      [OTHERS.path]: members(others).length > 0 ? writeJson(others, { indent: 2 }) : '',
    },
    argumentsOf(values) {
      const body = bodyOf(fields, values);
      const named = own.map(({ name, field }) => {
        const value = body[field.path];
        return [name, field.type === 'choice' && typeof value === 'string' ? parseJson(value) : value];
      });
      return Object.fromEntries([...named, ...members(without(body, ...own.map(({ field }) => field.path)))]);
    },
  };
}

function fieldOf(
  { name, isRequired, value: summary }: Parameter,
  path: string,
  value: Json | undefined,
): Field {
  const types = [...typesOf(summary)].filter((type) => type !== 'null');
  const [type, other] = types;
  const kind = types.join(' | ') || 'JSON';
  const common = {
    path,
    label: isRequired ? msg`${name} (${kind}, required)` : msg`${name} (${kind})`,
    hint: summary.description,
    placeholder: summary.default === undefined ? undefined : writeJson(summary.default),
  };
  const listed = choicesOf(summary);
  const choices =
    type === 'boolean' && !other ? [true, false] : listed.length === summary.options?.length ? listed : [];
  const isPlain = (choice: Json): boolean => typeof choice !== 'object' || choice === null;
  if (
    choices.length > 0 &&
    choices.every(isPlain) &&
    (value === undefined || choices.some((each) => sameJson(each, value) && isPlain(value)))
  )
    return {
      ...common,
      type: 'choice',
      options: [[''], ...choices.map((each) => [writeJson(each)] as const)],
    };
  if (other !== undefined) return { ...common, type: 'json' };
  if (type === 'number' && (value === undefined || asNumber(value) !== undefined))
    return { ...common, type: 'number' };
  // An empty field means no argument, and a text area changes carriage returns.
  const fitsText =
    value === undefined || (typeof value === 'string' && value !== '' && !value.includes('\r'));
  return { ...common, type: type === 'string' && fitsText ? 'text' : 'json' };
}
