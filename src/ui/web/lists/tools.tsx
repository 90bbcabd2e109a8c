import type { JSX } from 'preact';
import { at, type JsonObject, members, objectsIn, stringsIn } from '../../../core/base/json.ts';
import { sameJson, writeJson } from '../../../core/base/json-write.ts';
import { msg, shorten } from '../../../core/base/text.ts';
import { escapeLine } from '../../view/escape.ts';
import { attempt, load, request, sessionPath } from '../api/request.ts';
import { type Field, OTHERS } from '../forms/field.ts';
import { textAt } from '../state/model.ts';
import { server } from '../state/server.ts';
import { hasChosenSessionEnded, offerUndo, sessionOf, view } from '../state/view.ts';
import { t } from '../words.ts';
import type { EditableList } from './list.ts';
import { ListPanel } from './list-panel.tsx';

export const NAME: Field = { path: 'name', label: msg`Name`, type: 'line', isRequired: true };
export const DESCRIPTION: Field = { path: 'description', label: msg`Description`, type: 'text' };
export const TITLE: Field = { path: 'title', label: msg`Title`, type: 'line', isRare: true };

const FIELDS: readonly Field[] = [
  NAME,
  DESCRIPTION,
  {
    path: 'input_schema',
    label: msg`Input schema`,
    type: 'json',
    initial: writeJson({ type: 'object', properties: {} }, { indent: 2 }),
  },
  TITLE,
  { path: 'output_schema', label: msg`Output schema`, type: 'json', isRare: true },
  {
    path: 'annotations',
    label: msg`Annotations`,
    type: 'json',
    placeholder: '{"readOnlyHint": true}',
    isRare: true,
  },
  OTHERS,
];

export const nameOf = (item: JsonObject): string => textAt(item, 'name');

export function toolsOf(sessionId: string | undefined): readonly JsonObject[] {
  const session = sessionOf(sessionId);
  return session?.lastTools ?? session?.ownTools ?? objectsIn(server.defaults.tools);
}

export function ItemSummary({ aside, text }: { readonly aside: string; readonly text: string }): JSX.Element {
  return (
    <>
      <code>{escapeLine(shorten(aside, 200))}</code>
      <p>{escapeLine(shorten(text, 400).replace(/\s+/g, ' '))}</p>
    </>
  );
}

export function describeTool(tool: JsonObject): JSX.Element {
  const schema = tool.input_schema ?? tool.inputSchema;
  const required = stringsIn(at(schema, 'required'));
  const names = members(at(schema, 'properties')).map(([name]) =>
    required.includes(name) ? name : `${name}?`,
  );
  return <ItemSummary aside={`(${names.join(', ')})`} text={textAt(tool, 'description')} />;
}

export function ToolsPanel(): JSX.Element {
  const { session } = view;
  const list: EditableList = {
    path: session ? `${sessionPath(session.id)}/tools` : 'tools',
    read: () => toolsOf(session?.id),
    isReadOnly: hasChosenSessionEnded(),
    unsupported: ['execution'],
    adding: msg`Add a tool`,
    whenEmpty: server.upstream
      ? msg`Clients see only the real server's tools so far.`
      : msg`There are no tools yet.`,
    identify: nameOf,
    titleOf: nameOf,
    describe: describeTool,
    fieldsFor: () => FIELDS,
  };
  if (!session)
    return <ListPanel list={list} hint={msg`Every session gets these tools, unless it has its own.`} />;
  const { ownTools } = session;
  if (list.isReadOnly) {
    const hint = ownTools
      ? msg`The session had these tools of its own.`
      : msg`The session followed the default tools, which were these.`;
    return <ListPanel list={list} hint={hint} />;
  }

  /** Removing a default tool gave the session its own, which Undo takes back too. */
  async function afterUndo(): Promise<void> {
    if (sameJson(await load(list.path), server.defaults.tools)) await request('DELETE', list.path);
  }
  if (!ownTools)
    return (
      <ListPanel
        list={{ ...list, afterUndo }}
        hint={msg`This session follows the default tools. A change here gives it its own.`}
      />
    );

  async function revert(): Promise<void> {
    await request('DELETE', list.path);
    const undo = (): Promise<void> => request('PUT', list.path, ownTools);
    offerUndo({ what: msg`the session's own tools`, undo });
  }
  return (
    <ListPanel list={list} hint={msg`This session has tools of its own.`}>
      <button type="button" class="quiet last" onClick={() => attempt(revert())}>
        {t(msg`Use the default tools`)}
      </button>
    </ListPanel>
  );
}
