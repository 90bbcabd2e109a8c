import { call } from '../../../app/operations/call.ts';
import { argsFlag, runVerb, takeToolArguments, VERB_FLAGS } from '../client-verb.ts';
import type { Command } from '../context.ts';
import { takeServer } from '../operands.ts';

export const command: Command = {
  usage: 'SERVER TOOL [key=value…]',
  flags: [argsFlag, ...VERB_FLAGS],
  examples: [
    'call "node server.js" add a=2 b=3',
    `call https://example.com/mcp search --args '{"query": "mcp"}'`,
    'call add a=2 b=3 --no-wire -- node server.js',
  ],
  async run(context) {
    const server = await takeServer(context);
    const tool = context.take('TOOL');
    const given = await takeToolArguments(context);
    return runVerb(context, 'tools/call', (options) =>
      call(context.runtime, server, { ...options, tool, ...given }),
    );
  },
};
