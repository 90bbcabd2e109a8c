import { asArray, asString, at, isObject, type Json, type JsonObject } from '../../core/base/json.ts';
import { writeJson } from '../../core/base/json-write.ts';
import { msg, type Text } from '../../core/base/text.ts';
import type { Listing } from '../../core/contract/contract.ts';
import { modern } from '../../core/protocol/era.ts';
import { METHOD_NOT_FOUND } from '../../core/protocol/errors.ts';
import { errorCodeOf } from '../../core/protocol/message.ts';
import { LISTS, type List, type PagedList } from '../../core/protocol/methods.ts';
import { readHeaderParams } from '../../core/protocol/param-headers.ts';
import type { Client } from './client.ts';

const MAX_PAGES = 10_000;

export interface Listed extends Listing {
  /** Why it is not complete. */
  readonly problem?: Text | undefined;
}

/** All pages of a list. A list that the server does not declare is empty, and is not asked for. */
export async function listAll(client: Client, list: List): Promise<Listed> {
  if (!client.declares(list.capability)) return { items: [], complete: true };
  const items: JsonObject[] = [];
  const problem = await readPages(client, list, items);
  return { items: list.key === 'tools' ? callable(client, items) : items, complete: !problem, problem };
}

/** Adds the entries of all pages to `items`. Gives the reason, if some are missing. */
export async function readPages(
  client: Pick<Client, 'exchange'> & { readonly options: Pick<Client['options'], 'note'> },
  { key, method }: PagedList,
  items: JsonObject[],
): Promise<Text | undefined> {
  const cursors = new Set<string>();
  const pages = new Set<string>();
  for (let cursor: Json | undefined; ; ) {
    const response = await client.exchange(method, cursor === undefined ? undefined : { cursor });
    // Templates have no capability of their own, so a server with resources may lack the method.
    if (key === 'resourceTemplates' && errorCodeOf(response) === METHOD_NOT_FOUND) return undefined;
    if (response.error !== undefined) return msg`${method} failed: ${writeJson(response.error)}`;
    const page = asArray(at(response.result, key));
    if (!page) return msg`The result of ${method} has no list named ${key}.`;
    if (!page.every(isObject)) client.options.note(msg`Left out entries of ${method} that are not objects.`);
    // Only a string is a legal cursor, but any other is followed too, since the next page still exists.
    cursor =
      (at(response.result, 'nextCursor') ?? false) === false ? undefined : at(response.result, 'nextCursor');
    // A server that ignores the cursor sends a page again; its entries count once.
    const fingerprint = cursors.size > 0 || cursor !== undefined ? writeJson(page) : '';
    if (!pages.has(fingerprint)) for (const item of page) if (isObject(item)) items.push(item);
    if (cursor === undefined) return undefined;
    if (cursors.has(writeJson(cursor)))
      return msg`The pages of ${method} go round in a loop: the cursor ${writeJson(cursor)} came twice.`;
    if (cursors.size + 1 >= MAX_PAGES)
      return msg`${method} did not end within the limit of ${MAX_PAGES} pages.`;
    cursors.add(writeJson(cursor));
    pages.add(fingerprint);
  }
}

/** Over HTTP, the modern revision has a client drop tools whose header annotations are invalid. */
function callable(client: Client, tools: JsonObject[]): JsonObject[] {
  if (client.era !== modern || !client.connection.link.mirrorsHeaders) return tools;
  return tools.filter((tool) => {
    const { problem } = readHeaderParams(tool.inputSchema);
    if (problem)
      client.options.note(
        msg`Left out the tool ${asString(tool.name) ?? ''}, as every HTTP client must: ${problem}`,
      );
    return !problem;
  });
}

export async function listEverything(client: Client): Promise<Record<List['key'], Listed>> {
  const [tools, resources, resourceTemplates, prompts] = LISTS;
  return {
    tools: await listAll(client, tools),
    resources: await listAll(client, resources),
    resourceTemplates: await listAll(client, resourceTemplates),
    prompts: await listAll(client, prompts),
  };
}
