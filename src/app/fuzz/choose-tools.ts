import { didYouMean } from '../../core/base/did-you-mean.ts';
import { Failure } from '../../core/base/failure.ts';
import { asString, type JsonObject } from '../../core/base/json.ts';
import { firstFew, msg, type Text } from '../../core/base/text.ts';
import { isDestructive, Tool } from '../../features/fuzz/tool.ts';
import type { ToolPermission } from '../servers/tool-permission.ts';

const MAX_NAMED = 20;

export interface ChosenTools {
  readonly tools: readonly Tool[];
  readonly leftOut: readonly { readonly name: string; readonly reason: Text }[];
}

export async function chooseTools(
  listed: readonly JsonObject[],
  { allowsAllTools = false, allowedTools = [] }: ToolPermission,
): Promise<ChosenTools> {
  const byName = new Map(listed.map((definition) => [asString(definition.name) ?? '', definition]));
  const names = [...byName.keys()];
  const unknown = allowedTools.find((name) => !byName.has(name));
  if (unknown !== undefined || names.length === 0)
    throw new Failure(
      'usage',
      unknown === undefined ? msg`The server lists no tools.` : msg`The server has no tool named ${unknown}.`,
      {
        hint:
          unknown === undefined
            ? undefined
            : (didYouMean(unknown, names) ?? msg`Its tools are ${firstFew(names, MAX_NAMED, String)}.`),
      },
    );
  const tools: Tool[] = [];
  const leftOut: { name: string; reason: Text }[] = [];
  for (const [name, definition] of byName) {
    const isNamed = allowedTools.includes(name);
    if (isNamed || (allowsAllTools && !isDestructive(definition)))
      tools.push(await Tool.from(definition, isNamed));
    else
      leftOut.push({
        name,
        reason: allowsAllTools ? msg`it is marked as destructive` : msg`it was not allowed`,
      });
  }
  if (tools.length === 0)
    throw new Failure('usage', msg`Every tool of the server is marked as destructive, so none was called.`, {
      hint: msg`Name those that may be called with --allow-tool.`,
    });
  return { tools, leftOut };
}
