import { joinWords } from '../../../core/base/shell-words.ts';
import { msg } from '../../../core/base/text.ts';
import { serveStdio } from '../../../net/transport/stdio/serve-stdio.ts';
import { demoServer } from '../../demo/demo-server.ts';
import type { Command } from '../context.ts';
import { SUCCESS } from '../exit-codes.ts';
import { toggle } from '../flag.ts';

const cmdFlag = toggle('--cmd', msg`print the command that launches the built-in server`);
const serveFlag = toggle('--serve', msg`be that server, on stdio`);

export const command: Command = {
  usage: '',
  flags: [cmdFlag, serveFlag],
  examples: ['demo', 'ls "$(mcptap demo --cmd)"'],
  async run(context) {
    const { host } = context;
    context.expectNoMore();
    const server = joinWords([...host.self, 'demo', '--serve'], host.platform);
    if (context.get(cmdFlag)) context.out.print(server);
    else if (context.get(serveFlag)) await serveStdio(demoServer, host, context.interruption);
    else await (await import('../tour.ts')).runTour(context, server);
    return SUCCESS;
  },
};
