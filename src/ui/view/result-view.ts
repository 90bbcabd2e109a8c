import {
  asNumber,
  asString,
  at,
  isArray,
  type Json,
  type JsonObject,
  members,
  objectsIn,
} from '../../core/base/json.ts';
import { tryParseJson } from '../../core/base/json-parse.ts';
import { sameJson, writeJson } from '../../core/base/json-write.ts';
import { msg, type Text } from '../../core/base/text.ts';
import { formatBytes } from '../../core/base/units.ts';
import { escapeLine, escapeLines } from './escape.ts';
import type { Screen } from './screen.ts';
import { indent } from './table.ts';

export function errorLines(screen: Screen, error: Json): string[] {
  const [code = null, message, data] = ['code', 'message', 'data'].map((key) => at(error, key));
  const head = screen.lead(msg`Error ${writeJson(code)}:`, screen.paint.red);
  return [
    head + escapeLines(asString(message) ?? writeJson(error)).join('\n'),
    ...(data === undefined ? [] : indent(jsonLines(data))),
  ];
}

/** A result of `method` as people want to read it. What has no known form is shown as JSON. */
export function resultLines(screen: Screen, method: string, result: Json): string[] {
  const content = at(result, 'content');
  const structured = at(result, 'structuredContent');
  if (method === 'tools/call' && (isArray(content) || structured !== undefined)) {
    // Servers repeat structured content as text for older clients; once is enough.
    const blocks = objectsIn(content).filter(
      ({ text }) => structured === undefined || !sameJson(tryParseJson(asString(text) ?? ''), structured),
    );
    const lines = [
      ...(at(result, 'isError') === true
        ? [screen.paint.red(screen.say(msg`The tool reported an error:`))]
        : []),
      ...blocks.flatMap((block) => blockLines(screen, block)),
      ...(structured === undefined
        ? []
        : [screen.paint.dim(screen.say(msg`Structured content:`)), ...jsonLines(structured)]),
    ];
    return lines.length > 0 ? lines : [screen.paint.dim(screen.say(msg`(no content)`))];
  }
  const contents = objectsIn(at(result, 'contents'));
  const messages = objectsIn(at(result, 'messages'));
  if (method === 'resources/read' && contents.length > 0) {
    return contents.flatMap((resource) => resourceLines(screen, resource, contents.length > 1));
  }
  return method === 'prompts/get' && messages.length > 0 ? messageLines(screen, messages) : jsonLines(result);
}

/** The content of a result with no headings, and each piece of data once. */
export function bareResultLines(screen: Screen, method: string, result: Json): string[] {
  const content = at(result, 'content');
  const structured = at(result, 'structuredContent');
  const oneLine = (value: Json): string[] => [escapeLine(writeJson(value))];
  if (method === 'tools/call' && (isArray(content) || structured !== undefined)) {
    const blocks = objectsIn(content);
    const isNew = structured !== undefined && !repeatsBlocks(structured, blocks);
    return [...blocks.flatMap((block) => blockLines(screen, block)), ...(isNew ? oneLine(structured) : [])];
  }
  const [only, second] = objectsIn(at(result, 'messages'));
  if (method === 'prompts/get' && only && !second) return contentLines(screen, only.content ?? null);
  const hasContent =
    method === 'resources/read'
      ? objectsIn(at(result, 'contents')).length > 0
      : method === 'prompts/get' && only;
  return hasContent ? resultLines(screen, method, result) : oneLine(result);
}

/** SDKs also wrap what is not an object, as in `{"result": 3}`, and give a list one block for each item. */
function repeatsBlocks(structured: Json, blocks: readonly JsonObject[]): boolean {
  const says = (value: Json | undefined, block: JsonObject): boolean =>
    sameJson(value, block) ||
    (typeof block.text === 'string' && (value === block.text || sameJson(tryParseJson(block.text), value)));
  const [[, wrapped] = [], other] = members(structured);
  if (blocks.some((block) => says(structured, block) || (!other && says(wrapped, block)))) return true;
  const isList = !other && isArray(wrapped) && wrapped.length > 0 && wrapped.length === blocks.length;
  return isList && blocks.every((block, index) => says(wrapped[index], block));
}

export function messageLines(screen: Screen, messages: readonly JsonObject[]): string[] {
  return messages.flatMap(({ role, content = null }) => [
    screen.paint.bold(screen.say(msg`${asString(role) ?? '?'}:`)),
    ...indent(contentLines(screen, content)),
  ]);
}

function contentLines(screen: Screen, content: Json): string[] {
  return objectsIn(isArray(content) ? content : [content]).flatMap((block) => blockLines(screen, block));
}

export function jsonLines(value: Json): string[] {
  return escapeLines(writeJson(value, { indent: 2 }));
}

function blockLines(screen: Screen, block: JsonObject): string[] {
  const { type, text, data, resource } = block;
  if (type === 'text' && typeof text === 'string') return textLines(text);
  const binary = binaryText(block, data);
  if (binary) return aside(screen, msg`[${asString(type) ?? '?'}: ${binary}]`);
  if (type === 'resource_link')
    return aside(screen, msg`[link: ${asString(block.uri) ?? '?'} ${asString(block.name) ?? ''}]`);
  const [embedded] = objectsIn([resource ?? null]);
  return embedded ? resourceLines(screen, embedded, true) : jsonLines(block);
}

function resourceLines(screen: Screen, resource: JsonObject, isNamed: boolean): string[] {
  const { text, blob } = resource;
  const uri = asString(resource.uri) ?? '?';
  const binary = binaryText(resource, blob);
  if (binary) return aside(screen, msg`[resource ${uri}: ${binary}]`);
  if (typeof text !== 'string') return jsonLines(resource);
  return [...(isNamed ? aside(screen, msg`[resource ${uri}]`) : []), ...textLines(text)];
}

function textLines(text: string): string[] {
  return escapeLines(text.replace(/\r?\n$/, ''));
}

/** Content that was saved has `file` and `bytes` in place of its Base64. */
function binaryText({ mimeType, file, bytes }: JsonObject, base64: Json | undefined): Text | undefined {
  const type = asString(mimeType) ?? msg`binary`;
  if (typeof base64 === 'string') return msg`${type}, ${formatBytes(Buffer.byteLength(base64, 'base64'))}`;
  const size = asNumber(bytes);
  if (typeof file !== 'string' || size === undefined) return undefined;
  return msg`${type}, ${formatBytes(size)}, saved as ${file}`;
}

function aside(screen: Screen, text: Text): string[] {
  return [screen.paint.dim(screen.say(text))];
}
