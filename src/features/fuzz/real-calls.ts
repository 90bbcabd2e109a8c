import { asObject, type Json } from '../../core/base/json.ts';
import { forEachLeaf } from '../../core/base/json-leaves.ts';
import { formatPointer } from '../../core/base/json-pointer.ts';
import { canonicalJson } from '../../core/base/json-write.ts';
import { MARK } from '../../core/schema/inputs/plain-value.ts';
import { spaced } from '../../core/schema/inputs/text-kinds.ts';
import type { Step } from '../scenario/format/step.ts';
import { fill, referencesIn, type Variables } from '../scenario/format/template.ts';
import type { Recipe, Setting, Source } from './case.ts';
import type { Tool } from './tool.ts';

const MAX_CALLS_BY_TOOL = 3;
const MAX_CALLS_BEFORE = 3;
/** Such a call sets what the later ones work on. */
const CHOOSES = /^(?:select|use|switch)\b/;

/** The calls of a scenario as recipes, each with the earlier calls that it seems to rest on. */
export function recipesFrom(steps: readonly Step[], variables: Variables, tools: readonly Tool[]): Recipe[] {
  const saved = new Map<string, Source>();
  const calls: { readonly recipe: Recipe; readonly key: string; readonly texts: ReadonlySet<string> }[] = [];
  for (const step of steps) {
    const tool = tools.find(({ name }) => step.kind === 'call' && name === step.target);
    if (!tool) continue;
    const template = step.args ?? {};
    const settings = [...referencesIn(template)].flatMap(({ name = '', path }): Setting[] => {
      const variation = tool
        .variations('free')
        .find(({ place }) => formatPointer(place.path) === formatPointer(path));
      const source = saved.get(name);
      const value = variation?.place.shapes.some(({ kind }) => kind === 'string') ? MARK : 1;
      return variation && source ? [{ variation, value, source }] : [];
    });
    if (tool.isGuarded && settings.length === 0) continue;
    const standIns = [...referencesIn(template)].map(({ name = '' }): [string, Json] => [name, MARK]);
    const texts = new Set<string>();
    forEachLeaf(template, (leaf) => typeof leaf === 'string' && leaf.length > 2 && texts.add(leaf));
    const after = calls
      .filter(
        ({ recipe, texts: theirs }) =>
          recipe.tool.effect === 'writes' &&
          (recipe.tool.opensWork ||
            CHOOSES.test(spaced(recipe.tool.name)) ||
            [...theirs].some((text) => texts.has(text))),
      )
      .slice(-MAX_CALLS_BEFORE)
      .map(({ recipe }) => recipe);
    const recipe = {
      tool,
      args: asObject(fill(template, new Map([...standIns, ...variables]))),
      settings,
      after,
    };
    for (const [name, capture] of step.save)
      saved.set(name, { recipe, found: { text: '', label: name, nouns: [], capture }, instance: 0 });
    const key = canonicalJson([tool.name, template]);
    const same = calls.filter((each) => each.recipe.tool === tool);
    if (same.length < MAX_CALLS_BY_TOOL && same.every((each) => each.key !== key))
      calls.push({ recipe, key, texts });
  }
  return calls.map(({ recipe }) => recipe);
}
