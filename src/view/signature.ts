import {
  asArray,
  asString,
  at,
  isArray,
  type Json,
  type JsonObject,
  members,
  objectsIn,
  stringsIn,
} from '../base/json.ts';
import { writeJson } from '../base/json-write.ts';
import { shorten } from '../base/text.ts';
import { branchesOf } from '../client/typed-value.ts';

const DEEPEST = 3;
const MOST_CHOICES = 6;

/** `name(a: number, unit?: "c" | "f" = "c") → {sum}` */
export function toolSignature({ inputSchema, outputSchema }: JsonObject): string {
  const parameters = propertiesOf(inputSchema).map(([name, schema, isRequired]) => {
    const fallback = at(schema, 'default');
    const initial = fallback === undefined ? '' : ` = ${shorten(writeJson(fallback), 24)}`;
    return `${name}${isRequired ? '' : '?'}: ${typeText(schema, inputSchema, 0)}${initial}`;
  });
  const outputs = propertiesOf(outputSchema).map(([name]) => name);
  const result =
    outputs.length > 0 ? `{${shorten(outputs.join(', '), 60)}}` : typeText(outputSchema, outputSchema, 0);
  return `(${parameters.join(', ')})${outputSchema ? ` → ${result}` : ''}`;
}

export function promptSignature(prompt: JsonObject): string {
  return `(${objectsIn(prompt.arguments)
    .map(({ name, required }) => `${asString(name) ?? '?'}${required === true ? '' : '?'}`)
    .join(', ')})`;
}

function propertiesOf(schema: Json | undefined): [name: string, schema: Json, isRequired: boolean][] {
  const required = stringsIn(at(schema, 'required'));
  const properties = new Map(
    branchesOf(schema, schema).flatMap((branch) => members(at(branch, 'properties'))),
  );
  return [...properties].map(([name, property]) => [name, property, required.includes(name)]);
}

export function typeText(schema: Json | undefined, root: Json | undefined, depth: number): string {
  const choices = new Set(branchesOf(schema, root).flatMap((branch) => choicesOf(branch, root, depth)));
  const shown = [...choices].slice(0, MOST_CHOICES).join(' | ');
  return choices.size > MOST_CHOICES ? `${shown} | …` : shown || (schema === false ? 'never' : 'any');
}

function choicesOf(schema: Json, root: Json | undefined, depth: number): string[] {
  const [type = null, constant] = [at(schema, 'type'), at(schema, 'const')];
  const values = constant === undefined ? asArray(at(schema, 'enum')) : [constant];
  if (values) return values.map((value) => shorten(writeJson(value), 24));
  return stringsIn(isArray(type) ? type : [type]).map((name) => {
    if (name !== 'array') return name;
    const item = depth < DEEPEST ? typeText(at(schema, 'items'), root, depth + 1) : 'any';
    return item.includes(' | ') ? `(${item})[]` : `${item}[]`;
  });
}
