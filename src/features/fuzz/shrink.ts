import { asObject, isArray, isObject, type Json, members } from '../../core/base/json.ts';
import { childrenOf, type JsonPath } from '../../core/base/json-leaves.ts';
import { resolvePath } from '../../core/base/json-pointer.ts';
import { sameJson } from '../../core/base/json-write.ts';
import { leadsNowhere } from '../../core/schema/inputs/text-kinds.ts';
import { originalOf, type Step } from './step.ts';

/** Values that are shorter or smaller than this are plain enough. */
const SMALL = 12;
/** Where each try that shows the fault costs a start of the server, a size is found only roughly. */
const COSTLY_HALVINGS = 5;

/** Takes the steps. If they show the fault, it gives those up to the one that does. */
export type Shows = (steps: readonly Step[]) => Promise<Step[] | undefined>;

/** Leaves out the calls that the fault does not need. With `mayBeLate`, the last call may be among them. */
export async function shrinkSequence(all: readonly Step[], shows: Shows, mayBeLate: boolean): Promise<void> {
  let steps = all;
  const tryOnly = async (keeps: (step: Step, index: number) => boolean): Promise<boolean> => {
    const kept = steps.filter(keeps);
    const isWhole = kept.every(({ links }) =>
      links.every(
        ({ from }) =>
          kept.some((each) => originalOf(each) === from) || !steps.some((each) => originalOf(each) === from),
      ),
    );
    const shown = kept.length > 0 && kept.length < steps.length && isWhole ? await shows(kept) : undefined;
    steps = shown ?? steps;
    return shown !== undefined;
  };
  const isLast = (index: number): boolean => index === steps.length - 1;
  const linked = linkedBy(steps.slice(-1));
  if (!(await tryOnly((step, index) => isLast(index) || linked.has(originalOf(step)))))
    await tryOnly(
      (step, index) => isLast(index) || step.tool.effect !== 'reads' || linkedBy(all).has(originalOf(step)),
    );
  for (let size = Math.max(1, steps.length >> 1); size >= 1; size = size === 1 ? 0 : Math.ceil(size / 2))
    for (let end = steps.length - (mayBeLate ? 0 : 1); end > 0; end = Math.min(end - size, steps.length)) {
      const dropped = new Set(steps.slice(Math.max(0, end - size), end));
      const needed = linkedBy(steps.filter((step) => !dropped.has(step)));
      await tryOnly((step) => !dropped.has(step) || needed.has(originalOf(step)));
    }
}

/** The steps that these take values from, directly or not. */
function linkedBy(steps: readonly Step[]): Set<Step> {
  const linked = new Set(steps.flatMap(({ links }) => links.map(({ from }) => from)));
  for (const { links } of linked) for (const { from } of links) linked.add(from);
  return linked;
}

/** Returns each argument to its plain value where the fault allows it, and makes the others as small as it can. */
export async function shrinkArguments(all: readonly Step[], shows: Shows, isCostly: boolean): Promise<void> {
  let steps = all;
  for (let index = steps.length - 1; index >= 0 && index < steps.length; index--) {
    const tryWith = async (path: JsonPath, value: Json | undefined): Promise<boolean> => {
      const step = steps[index];
      const args = asObject(step && withValue(step.args, path, value));
      const shown =
        step && args && (await shows(steps.with(index, { ...step, args, original: originalOf(step) })));
      steps = shown ?? steps;
      return shown !== undefined;
    };
    const shrinkAt = async (path: JsonPath): Promise<void> => {
      const current = (): Json | undefined => resolvePath(steps[index]?.args, path);
      const [value, plain] = [current(), resolvePath(steps[index]?.plain, path)];
      if (
        value === undefined ||
        sameJson(value, plain) ||
        steps[index]?.links.some((link) => sameJson(link.value, value) && plain !== undefined)
      )
        return;
      const isItem = /^\d+$/.test(path.at(-1) ?? '');
      if (!(isItem && plain === undefined) && (await tryWith(path, plain))) return;
      // A smaller number may be the id of something real.
      if (!steps[index]?.tool.isGuarded)
        await shrinkSize(value, (smaller) => tryWith(path, smaller), isCostly);
      for (const [key] of childrenOf(current()).slice(0, SMALL)) await shrinkAt([...path, key]);
    };
    await shrinkAt([]);
  }
}

/** Halves the distance to the smallest size that still shows the fault. */
async function shrinkSize(
  value: Json,
  tryWith: (smaller: Json) => Promise<boolean>,
  isCostly: boolean,
): Promise<void> {
  const characters = typeof value === 'string' ? [...value] : undefined;
  // The end of a text may be what makes it safe, as in a host name, or what brings the fault about.
  const tail = /(?:@example)?\.(?:invalid|txt)$|!$/.exec(characters ? String(value) : '')?.[0] ?? '';
  const ofSize = (size: number): Json => {
    if (characters) return characters.slice(0, Math.max(0, size - tail.length)).join('') + tail;
    return isArray(value) ? value.slice(0, size) : Math.sign(Number(value)) * size;
  };
  let large =
    characters?.length ??
    (isArray(value) ? value.length : typeof value === 'number' ? Math.floor(Math.abs(value)) : 0);
  let small = isArray(value)
    ? 0
    : typeof value === 'string'
      ? value.includes('://')
        ? value.indexOf('/', 8) + 1 || large
        : SMALL
      : 1;
  for (let count = 0; large - small > 1 && count < (isCostly ? COSTLY_HALVINGS : 60); count++) {
    // Over many orders of magnitude, the geometric middle gets there sooner.
    const middle = Math.floor(
      large > 4 * small + 4 ? Math.sqrt(large) * Math.sqrt(small + 1) : (large + small) / 2,
    );
    const smaller = ofSize(middle);
    const isSafe = typeof smaller !== 'string' || leadsNowhere('text', smaller);
    if (isSafe && (await tryWith(smaller))) large = middle;
    else small = middle;
  }
}

function withValue(
  root: Json | undefined,
  [key, ...rest]: JsonPath,
  value: Json | undefined,
): Json | undefined {
  if (key === undefined) return value;
  if (isArray(root))
    return root.map((item, index) => (String(index) === key ? (withValue(item, rest, value) ?? null) : item));
  if (!isObject(root)) return root;
  return Object.fromEntries(members({ ...root, [key]: withValue(root[key], rest, value) }));
}
