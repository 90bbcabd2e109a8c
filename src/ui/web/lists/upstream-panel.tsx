import type { JSX } from 'preact';
import { objectsIn, stringsIn } from '../../../core/base/json.ts';
import { msg } from '../../../core/base/text.ts';
import { escapeLine } from '../../view/escape.ts';
import { attempt, changeList } from '../api/request.ts';
import { useFirstFew } from '../parts/first-few.tsx';
import { nameAndVersion } from '../state/model.ts';
import { redraw, redrawSoon } from '../state/redraw.ts';
import { server } from '../state/server.ts';
import { t } from '../words.ts';
import { describeTool, nameOf } from './tools.tsx';

const EVERY_TOOL = '*';

/** The choice that is on its way to the server. It is shown meanwhile. */
let wanted: string[] | undefined;

const heldNow = (): string[] => wanted ?? stringsIn(server.defaults.held_tools);

async function hold(name: string, isHeld: boolean): Promise<void> {
  const change = (held: readonly string[]): string[] => [
    ...held.filter((each) => each !== name),
    ...(isHeld ? [name] : []),
  ];
  const next = change(heldNow());
  wanted = next;
  redraw();
  await attempt(changeList('held_tools', (held) => change(stringsIn(held))));
  if (wanted === next) wanted = undefined;
  redrawSoon();
}

/** Chooses the tools of the real server whose calls are held. */
export function UpstreamPanel(): JSX.Element {
  const held = heldNow();
  const tools = new Map(objectsIn(server.upstream?.tools).map((tool) => [nameOf(tool), tool]));
  const [names, more] = useFirstFew([...new Set([EVERY_TOOL, ...tools.keys(), ...held])], 100);
  const real = nameAndVersion(server.upstream?.server_info);
  return (
    <section>
      <p class="hint">
        {t(msg`Calls pass through to ${real}. Tick the tools whose calls should be held for you.`)}
      </p>
      <ul class="card table">
        {names.map((name) => {
          const tool = tools.get(name);
          const isImplied = name !== EVERY_TOOL && held.includes(EVERY_TOOL);
          return (
            <li key={name}>
              <label class="item">
                <input
                  type="checkbox"
                  checked={isImplied || held.includes(name)}
                  disabled={isImplied}
                  onChange={(event) => hold(name, event.currentTarget.checked)}
                />
                <div>
                  <b>{name === EVERY_TOOL ? t(msg`Hold every tool`) : escapeLine(name)}</b>{' '}
                  {tool && describeTool(tool)}
                </div>
              </label>
            </li>
          );
        })}
      </ul>
      {more}
    </section>
  );
}
