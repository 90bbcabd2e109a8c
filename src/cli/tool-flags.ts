import { msg } from '../base/text.ts';
import type { Context } from './context.ts';
import { anyText, repeatable, toggle } from './flag.ts';

const allowAllFlag = toggle('--allow-tool-calls', msg`allow any tool to be called`);
const allowOneFlag = repeatable(
  '--allow-tool <name>',
  msg`allow this tool to be called; repeatable`,
  anyText,
);

/** No command calls a tool on its own account without one of these. */
export const TOOL_FLAGS = [allowAllFlag, allowOneFlag];

export function toolPermission(context: Context): (name: string) => boolean {
  const [allowsAll, names] = [context.get(allowAllFlag), context.get(allowOneFlag)];
  return (name) => allowsAll || names.includes(name);
}
