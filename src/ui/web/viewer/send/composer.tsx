import type { JSX } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { asString, at, isObject } from '../../../../core/base/json.ts';
import { tryParseJson } from '../../../../core/base/json-parse.ts';
import { msg } from '../../../../core/base/text.ts';
import { parseRowKey } from '../../../../features/viewer/list/rows.ts';
import type { KnownServer } from '../../../../features/viewer/shapes.ts';
import { attempt, RequestError } from '../../api/request.ts';
import type { Field } from '../../forms/field.ts';
import { FieldInput } from '../../forms/field-input.tsx';
import { focusFirstField } from '../../forms/form.tsx';
import { Choice } from '../../parts/choice.tsx';
import { t } from '../../words.ts';
import type { Actions } from '../data/viewer-data.ts';
import { CloseButton } from '../parts/labels.tsx';
import { LongText } from '../parts/long-text.tsx';
import { go, place } from '../place.ts';
import { type Draft, update, work } from '../work.ts';
import { ArgumentEditor } from './argument-editor.tsx';
import { withConsent } from './consent.tsx';

interface Props {
  readonly actions: Actions;
  readonly draft: Draft;
  readonly servers: readonly KnownServer[];
}

export function newDraft([first]: readonly KnownServer[]): Draft {
  return { server: first?.server ?? '', label: first?.name, method: 'tools/call', name: '', text: '{}' };
}

export function Composer({ actions, draft, servers }: Props): JSX.Element {
  const { server, label, era, method, name, origin } = draft;
  const panel = useRef<HTMLElement>(null);
  const [asked, setAsked] = useState<ReadonlyMap<string, readonly string[]>>(new Map());
  const listed = asked.get(server) ?? servers.find((each) => each.server === server)?.tools;
  const tools = useMemo(() => (listed ?? []).map(tryParseJson).filter(isObject), [listed?.join()]);
  const tool = method === 'tools/call' ? tools.find((each) => each.name === name) : undefined;
  const change = (changed: Partial<Draft>): void =>
    update({ draft: { ...draft, ...work.draft, ...changed } });
  useLayoutEffect(
    () => void focusFirstField(panel.current?.querySelector(origin ? 'form' : server ? '.tool' : '.target')),
    [origin],
  );

  async function listTools(): Promise<void> {
    const answer = await withConsent((agreed) => actions.tools({ server, label, era, agreed }));
    if (answer?.tools) setAsked(new Map(asked).set(server, answer.tools));
    update({ changes: work.changes + 1 });
  }

  async function send(text: string): Promise<void> {
    if (server.trim() === '') throw new RequestError(msg`Say which server to send it to.`);
    if (name === '') throw new RequestError(msg`Say which tool to call.`);
    const sent = await withConsent((agreed) =>
      actions.send({ server, label, era, agreed }, { method, name, text, origin }),
    );
    if (sent?.key === undefined) return;
    Object.assign(work, { draft: undefined, changes: work.changes + 1 });
    const sessions = place.sessions && [...new Set([...place.sessions, parseRowKey(sent.key).session])];
    go({ tab: 'calls', call: sent.key, against: undefined, sessions });
    document.getElementById('calls')?.focus();
  }

  const serverField: Field = {
    path: 'server',
    type: 'line',
    label: msg`Server: a command, a URL or @name`,
    options: servers.map((each) => [each.server, msg`${each.name}`]),
  };
  const nameField: Field = {
    path: 'name',
    type: 'line',
    label: method === 'tools/call' ? msg`Tool` : msg`Prompt`,
    options: method === 'tools/call' ? tools.map((each) => [asString(each.name) ?? '']) : [],
  };
  const chooseTool = (chosen: string): void => {
    change({ name: chosen, text: '{}' });
    focusFirstField(panel.current?.querySelector('form'));
  };
  const chooseServer = (typed: string): void =>
    change({
      server: typed,
      label: servers.find((each) => each.server === typed)?.name ?? (origin ? label : undefined),
    });
  return (
    <aside class="panel" ref={panel} aria-label={t(msg`Send a call`)}>
      <header class="title">
        <h2 class="plain">{t(origin ? msg`Edit and resend` : msg`Call a tool`)}</h2>
        {name === undefined && <code>{t(msg`${method}`)}</code>}
        <CloseButton onClick={() => update({ draft: undefined })} />
      </header>
      <div class="panel-body composer">
        <div class="target">
          <FieldInput field={serverField} value={server} problem={undefined} onChange={chooseServer} />
          {!origin && servers.length > 1 && (
            <Choice
              label={msg`Server`}
              look="pills"
              options={servers.map((each) => [each.server, msg`${each.name}`])}
              value={server}
              onChange={chooseServer}
            />
          )}
        </div>
        {name !== undefined && (
          <div class="tool">
            <FieldInput
              field={nameField}
              value={name}
              problem={undefined}
              onChange={(typed) => change({ name: typed })}
            />
            {method === 'tools/call' && (
              <button
                type="button"
                aria-disabled={server.trim() === ''}
                onClick={() => server.trim() && attempt(listTools())}
              >
                {t(msg`Ask for its tools`)}
              </button>
            )}
          </div>
        )}
        {name === '' && (
          <div class="buttons">
            {tools.map((each) => (
              <button
                type="button"
                class="tool-name"
                key={asString(each.name)}
                onClick={() => chooseTool(asString(each.name) ?? '')}
              >
                {t(msg`${asString(each.name) ?? ''}`)}
              </button>
            ))}
          </div>
        )}
        {typeof tool?.description === 'string' && (
          <p class="hint description">
            <LongText text={tool.description} step={300} />
          </p>
        )}
        {at(tool, 'annotations', 'destructiveHint') === true && (
          <p class="warning">{t(msg`The server says that this tool may destroy data.`)}</p>
        )}
        <ArgumentEditor
          key={`${origin} ${tool ? name : ''}`}
          schema={tool?.inputSchema}
          label={
            name === undefined
              ? msg`Parameters, sent exactly as typed`
              : msg`Arguments, sent exactly as typed`
          }
          text={draft.text}
          onChange={(text) => change({ text })}
          onSend={send}
        />
      </div>
    </aside>
  );
}
