import { asString, at, type JsonObject, objectsIn } from '../base/json.ts';
import { writeJson } from '../base/json-write.ts';
import { isVisibleTo } from '../protocol/apps.ts';
import type { ResultOrError } from '../protocol/message.ts';
import { estimateTokens } from './token-estimate.ts';

export interface ResultCost {
  readonly tokens: number;
  /** Images, audio and binary resources. A model does not read their base64, so they are no text tokens. */
  readonly media: number;
}

/** The parts of a tool that a model is sent. One that only an app may call costs nothing. */
export function definitionTokens(tool: JsonObject): number {
  const { name, description, inputSchema } = tool;
  return isVisibleTo('model', tool) ? estimateTokens(writeJson({ name, description, inputSchema })) : 0;
}

export function catalogTokens(tools: readonly JsonObject[]): number {
  return tools.reduce((sum, tool) => sum + definitionTokens(tool), 0);
}

/** What a model is shown of a tool's answer. Clients send its blocks or its structured content, so the larger counts. */
export function resultCost({ result, error }: ResultOrError): ResultCost {
  if (error !== undefined)
    return { tokens: estimateTokens(asString(at(error, 'message')) ?? writeJson(error)), media: 0 };
  const blocks = objectsIn(at(result, 'content'));
  const encoded = blocks.flatMap((block) => asString(block.data ?? at(block, 'resource', 'blob')) ?? []);
  const inBlocks = blocks.reduce((sum, block) => sum + estimateTokens(shownText(block)), 0);
  const structured = at(result, 'structuredContent') ?? undefined;
  // Some servers repeat an image in their structured content.
  const text = encoded.reduce(
    (rest, data) => rest.replace(data, ''),
    structured === undefined ? '' : writeJson(structured),
  );
  return { tokens: Math.max(inBlocks, estimateTokens(text)), media: encoded.length };
}

function shownText(block: JsonObject): string {
  const { type, uri, name, description, text, resource } = block;
  if (type === 'resource_link') return writeJson({ uri, name, description });
  return asString(text ?? at(resource, 'text')) ?? '';
}
