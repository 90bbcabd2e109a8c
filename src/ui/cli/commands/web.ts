import { web } from '../../../app/operations/web.ts';
import { msg } from '../../../core/base/text.ts';
import { aborted } from '../../../core/base/timers.ts';
import { stepLabel } from '../../view/step-label.ts';
import { timeoutFlag } from '../client-flags.ts';
import type { Command } from '../context.ts';
import { SUCCESS } from '../exit-codes.ts';
import { optional, toggle } from '../flag.ts';
import { address } from '../listen-flags.ts';
import { openInBrowser } from '../person.ts';
import { keepHeapSmall } from '../reading-progress.ts';

const listenFlag = optional(
  '--listen <[host:]port>',
  msg`a loopback address to listen on (default: any free port of 127.0.0.1)`,
  address,
);
const noBrowserFlag = toggle('--no-browser', msg`only print the page's address`);

export const command: Command = {
  usage: '[FILE…]',
  flags: [listenFlag, noBrowserFlag, timeoutFlag],
  examples: ['web', 'web before.jsonl after.jsonl', 'web @search --listen 7400 --no-browser'],
  async run(context) {
    const recordings = context.takeRest();
    context.expectNoMore();
    // A large recording may be opened at any time.
    keepHeapSmall();
    const stop = context.interruption;
    const { url, close } = await web(context.runtime, {
      ...(context.get(listenFlag) ?? { host: '127.0.0.1', port: 0 }),
      recordings,
      timeoutMs: context.get(timeoutFlag) * 1000,
      labelOf: stepLabel,
    });
    // The redactor would mask the token, which is the point of this line.
    context.runtime.note(msg`Listening on ${url}`, (value) => value);
    context.note(
      msg`Whoever has this address can read the recordings and start programs. Ctrl-C ends the viewer.`,
    );
    if (!context.get(noBrowserFlag)) openInBrowser(context.host, url);
    await aborted(stop);
    await close();
    return SUCCESS;
  },
};
