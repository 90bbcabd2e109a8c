import type { JSX } from 'preact';
import { type JsonObject, objectsIn } from '../../../core/base/json.ts';
import { msg } from '../../../core/base/text.ts';
import { type Field, OTHERS } from '../forms/field.ts';
import { textAt } from '../state/model.ts';
import { server } from '../state/server.ts';
import type { EditableList } from './list.ts';
import { ListPanel } from './list-panel.tsx';
import { DESCRIPTION, ItemSummary, NAME, nameOf, TITLE } from './tools.tsx';

const RESOURCE_FIELDS: readonly Field[] = [
  { path: 'uri', label: msg`URI`, type: 'line', placeholder: 'notes://1' },
  { path: 'uri_template', label: msg`Or a URI template`, type: 'line', placeholder: 'notes://{id}' },
  { path: 'text', label: msg`Text`, type: 'text' },
  { ...NAME, isRequired: false },
  { path: 'mime_type', label: msg`MIME type`, type: 'line', placeholder: 'text/plain' },
  TITLE,
  { ...DESCRIPTION, isRare: true },
  OTHERS,
];

const PROMPT_FIELDS: readonly Field[] = [
  NAME,
  DESCRIPTION,
  {
    path: 'arguments',
    label: msg`Arguments`,
    type: 'json',
    placeholder: '[{"name": "id", "required": true}]',
  },
  { path: 'text', label: msg`Text, in which each {argument} is filled in`, type: 'text' },
  TITLE,
  OTHERS,
];

const addressOf = (resource: JsonObject): string =>
  textAt(resource, 'uri') || textAt(resource, 'uri_template');
const summaryTextOf = (item: JsonObject): string => textAt(item, 'description') || textAt(item, 'text');

export const RESOURCES: EditableList = {
  path: 'resources',
  read: () => objectsIn(server.defaults.resources),
  unsupported: ['size', 'annotations', 'icons', '_meta'],
  adding: msg`Add a resource`,
  whenEmpty: msg`There are no resources yet.`,
  identify: ({ uri, ...rest }) => (typeof uri === 'string' ? `uri ${uri}` : `template ${addressOf(rest)}`),
  titleOf: addressOf,
  describe: (resource) => (
    <ItemSummary aside={textAt(resource, 'mime_type')} text={summaryTextOf(resource)} />
  ),
  fieldsFor: () => RESOURCE_FIELDS,
};

export const PROMPTS: EditableList = {
  path: 'prompts',
  read: () => objectsIn(server.defaults.prompts),
  unsupported: ['icons', '_meta'],
  adding: msg`Add a prompt`,
  whenEmpty: msg`There are no prompts yet.`,
  identify: nameOf,
  titleOf: nameOf,
  describe: (prompt) => (
    <ItemSummary
      aside={`(${objectsIn(prompt.arguments).map(nameOf).join(', ')})`}
      text={summaryTextOf(prompt)}
    />
  ),
  fieldsFor: () => PROMPT_FIELDS,
};

export function ResourcesPanel(): JSX.Element {
  return <ListPanel list={RESOURCES} hint={msg`Every session gets these resources.`} />;
}

export function PromptsPanel(): JSX.Element {
  return <ListPanel list={PROMPTS} hint={msg`Every session gets these prompts.`} />;
}
