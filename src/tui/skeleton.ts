import { asArray, asString, at, type Json, members, stringsIn } from '../base/json.ts';
import { writeJson } from '../base/json-write.ts';
import { branchesOf, typesOf } from '../client/typed-value.ts';

/** A schema may require itself, many times over. */
const DEEPEST = 3;
const MOST_NESTED = 20;
const BLANKS: Readonly<Record<string, string>> = { number: '0', boolean: 'false', array: '[]', null: 'null' };

export interface Parameter {
  readonly name: string;
  readonly isRequired: boolean;
  readonly description: string | undefined;
  readonly schema: Json | undefined;
}

/** The required ones first. Of alternatives, the first says what is required. */
export function parametersOf(schema: Json | undefined, root = schema): Parameter[] {
  const branches = branchesOf(schema, root);
  const others = new Set(
    branches
      .flatMap((branch) => ['anyOf', 'oneOf'].map((key) => asArray(at(branch, key)) ?? []))
      .flatMap(([first, ...rest]) => {
        const taken = branchesOf(first, root);
        return rest.flatMap((each) => branchesOf(each, root)).filter((each) => !taken.includes(each));
      }),
  );
  const required = new Set(
    branches.flatMap((branch) => (others.has(branch) ? [] : stringsIn(at(branch, 'required')))),
  );
  const declared = new Map(branches.flatMap((branch) => members(at(branch, 'properties'))).reverse());
  const names = [...declared.keys()].reverse();
  return [...new Set([...names.filter((name) => required.has(name)), ...required, ...names])].map((name) => {
    const own = declared.get(name);
    const about = branchesOf(own, root).map((each) => asString(at(each, 'description') ?? at(each, 'title')));
    return { name, isRequired: required.has(name), description: about.find(Boolean), schema: own };
  });
}

/** One line of JSON with the required members, each at its default or blank. */
export function skeletonOf(schema: Json | undefined, root = schema, depth = 0): string {
  const required = depth < DEEPEST ? parametersOf(schema, root).filter(({ isRequired }) => isRequired) : [];
  const shown = depth === 0 ? required : required.slice(0, MOST_NESTED);
  return `{${shown.map(({ name, schema }) => `${writeJson(name)}: ${blankOf(schema, root, depth)}`).join(', ')}}`;
}

function blankOf(schema: Json | undefined, root: Json | undefined, depth: number): string {
  const given = branchesOf(schema, root)
    .flatMap((branch) => [at(branch, 'default'), at(branch, 'const'), ...(asArray(at(branch, 'enum')) ?? [])])
    .find((value) => value !== undefined && value !== null);
  if (given !== undefined) return writeJson(given);
  const types = [...typesOf(schema, root)];
  const type = types.find((each) => each !== 'null') ?? types[0] ?? 'string';
  if (type === 'object') return skeletonOf(schema, root, depth + 1);
  return asString(at(BLANKS, type)) ?? '""';
}
