import { objectsIn, stringsIn } from '../../../core/base/json.ts';
import { msg, shorten, type Text } from '../../../core/base/text.ts';
import { textAt } from '../state/model.ts';
import { server } from '../state/server.ts';
import { view } from '../state/view.ts';

const MAX_NAMES_LENGTH = 120;

export function currentMode(): string {
  return view.session?.mode ?? textAt(server.defaults, 'mode');
}

/** What becomes of a call that no preset answers. It must agree with the server's `answerCall`. */
export function fateOfCalls(): Text {
  const { timeoutS, upstream, defaults } = server;
  const isAuto = currentMode() === 'auto';
  if (!upstream)
    return isAuto
      ? msg`A call without a preset gets an error result at once.`
      : msg`A call without a preset is held for up to ${timeoutS} s.`;
  const own = (view.session?.ownTools ?? objectsIn(defaults.tools)).map((tool) => textAt(tool, 'name'));
  const real = fateOfRealCalls(stringsIn(defaults.held_tools).filter((name) => !own.includes(name)));
  if (own.length === 0) return msg`${real} The mode applies only to tools that you add here.`;
  return isAuto
    ? msg`${real} One to a tool that you added here gets an error result at once.`
    : msg`${real} One to a tool that you added here is held.`;
}

function fateOfRealCalls(held: readonly string[]): Text {
  const { timeoutS } = server;
  if (held.length === 0) return msg`A call without a preset runs on the real server.`;
  if (held.includes('*'))
    return msg`A call to the real server without a preset is held for up to ${timeoutS} s.`;
  const names = shorten(held.join(', '), MAX_NAMES_LENGTH);
  return msg`A call without a preset runs on the real server, but one to ${names} is held for up to ${timeoutS} s.`;
}
