import { asObject, asString, at, type Json, type JsonObject, members } from '../../core/base/json.ts';
import { writeJson } from '../../core/base/json-write.ts';
import { joinText, msg, type Text } from '../../core/base/text.ts';
import { catalogTokens } from '../../core/content/model-cost.ts';
import type { ListName } from '../../core/contract/listings.ts';
import { appUriOf, isVisibleTo } from '../../core/protocol/apps.ts';
import type { Party } from '../../core/protocol/era.ts';
import { escapeLine, escapeLines } from './escape.ts';
import { appLines, skillFileLines, skillHead } from './extension-view.ts';
import type { Screen } from './screen.ts';
import { promptSignature, toolSignature } from './signature.ts';
import { serverName } from './summary-view.ts';
import { indent } from './table.ts';

const HINTS: readonly [key: string, whenTrue: Text, whenFalse?: Text][] = [
  ['readOnlyHint', msg`read-only`],
  ['destructiveHint', msg`destructive`, msg`non-destructive`],
  ['idempotentHint', msg`idempotent`],
  ['openWorldHint', msg`open-world`, msg`closed-world`],
];

export type Listings = Readonly<Record<ListName, readonly JsonObject[]>>;

export function catalogLines(
  screen: Screen,
  server: Party,
  version: string,
  listings: Listings,
  isVerbose: boolean,
): string[] {
  const { paint } = screen;
  const { tools, resources, resourceTemplates, prompts, apps, skills } = listings;
  const description = (item: JsonObject): string[] => descriptionLines(screen, item, isVerbose);
  const section = (
    title: Text,
    items: readonly JsonObject[],
    head: (item: JsonObject) => string,
    more?: (item: JsonObject) => string[],
  ): string[] => {
    const entries = items.flatMap((item) => [
      head(item).trimEnd(),
      ...indent([...description(item), ...(more?.(item) ?? [])]),
    ]);
    return items.length > 0 ? ['', paint.bold(screen.say(title)), ...indent(entries)] : [];
  };
  const located = (key: string) => (item: JsonObject) =>
    `${paint.cyan(field(item, key))}  ${field(item, 'name')}  ${field(item, 'mimeType')}`;
  const title = asString(server.info.title);
  const capabilities = members(server.capabilities).flatMap(([name, value]) =>
    name === 'extensions' ? members(value).map(([id]) => id) : [name],
  );
  return [
    paint.bold(screen.say(msg`${serverName(server.info)}${title ? ` (${title})` : ''}, protocol ${version}`)),
    screen.say(
      capabilities.length > 0
        ? msg`Capabilities: ${capabilities.join(', ')}`
        : msg`It declares no capabilities, so there is nothing to list.`,
    ),
    ...(server.instructions
      ? ['', paint.bold(screen.say(msg`Instructions`)), ...indent(escapeLines(server.instructions.trim()))]
      : []),
    ...section(
      msg`Tools (${tools.length}), about ${catalogTokens(tools)} tokens`,
      tools,
      (tool) => toolHead(screen, tool),
      (tool) => toolDetails(screen, tool, isVerbose),
    ),
    ...section(msg`Resources (${resources.length})`, resources, located('uri')),
    ...section(
      msg`Resource templates (${resourceTemplates.length})`,
      resourceTemplates,
      located('uriTemplate'),
    ),
    ...section(
      msg`Prompts (${prompts.length})`,
      prompts,
      (prompt) => paint.cyan(field(prompt, 'name')) + escapeLine(promptSignature(prompt)),
      (prompt) => (isVerbose ? schemaLines(screen, msg`arguments:`, prompt.arguments) : []),
    ),
    ...section(
      msg`Apps (${apps.length})`,
      apps,
      (app) => `${paint.cyan(field(app, 'uri'))}  ${field(app, 'mimeType')}`,
      (app) => appLines(screen, app),
    ),
    ...section(
      msg`Skills (${skills.length})`,
      skills,
      (skill) => skillHead(screen, skill),
      (skill) => [
        ...description(asObject(skill.frontmatter) ?? {}),
        ...(isVerbose ? skillFileLines(skill) : []),
      ],
    ),
  ];
}

/** One tool in full. */
export function toolLines(screen: Screen, tool: JsonObject): string[] {
  const title = asString(tool.title ?? at(tool, 'annotations', 'title'));
  return [
    toolHead(screen, tool).trimEnd(),
    ...indent([
      ...(title ? [screen.paint.bold(escapeLine(title))] : []),
      ...descriptionLines(screen, tool, true),
      ...toolDetails(screen, tool, true),
    ]),
  ];
}

function toolHead(screen: Screen, tool: JsonObject): string {
  const { paint } = screen;
  return `${paint.cyan(field(tool, 'name'))}${escapeLine(toolSignature(tool))}  ${paint.yellow(screen.say(annotationsOf(tool)))}`;
}

function toolDetails(screen: Screen, tool: JsonObject, showsSchemas: boolean): string[] {
  const uri = appUriOf(tool);
  return [
    ...(uri === undefined ? [] : [screen.say(msg`app: ${uri}`)]),
    ...(showsSchemas ? schemaLines(screen, msg`input:`, tool.inputSchema) : []),
    ...(showsSchemas ? schemaLines(screen, msg`output:`, tool.outputSchema) : []),
  ];
}

function field(item: JsonObject, key: string): string {
  return escapeLine(asString(item[key]) ?? '');
}

function descriptionLines(screen: Screen, { description }: JsonObject, isWhole: boolean): string[] {
  const prose = asString(description)?.trim();
  if (!prose) return [];
  return (isWhole ? escapeLines(prose) : [screen.fit('    ', prose.replace(/\s+/g, ' '))]).map(
    screen.paint.dim,
  );
}

function schemaLines(screen: Screen, title: Text, value: Json | undefined): string[] {
  return value === undefined ? [] : escapeLines(screen.lead(title) + writeJson(value, { indent: 2 }));
}

function annotationsOf(tool: JsonObject): Text {
  const isReadOnly = at(tool, 'annotations', 'readOnlyHint') === true;
  const words = HINTS.flatMap(([key, whenTrue, whenFalse]) => {
    const value = at(tool, 'annotations', key);
    // A read-only tool is not also labelled non-destructive, since that is implied.
    const word =
      value === true ? whenTrue : value === false && !(isReadOnly && key === 'destructiveHint') && whenFalse;
    return word ? [word] : [];
  });
  if (at(tool, 'execution', 'taskSupport') === 'required') words.push(msg`runs as a task`);
  if (!isVisibleTo('model', tool)) words.push(msg`hidden from the model`);
  if (!isVisibleTo('app', tool)) words.push(msg`hidden from apps`);
  return words.length > 0 ? msg`[${joinText(words)}]` : msg``;
}
