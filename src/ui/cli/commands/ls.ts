import { ls, lsTool } from '../../../app/operations/ls.ts';
import type { ServerSpec } from '../../../app/servers/server-settings.ts';
import { writeJson } from '../../../core/base/json-write.ts';
import { english, msg } from '../../../core/base/text.ts';
import { catalogTokens } from '../../../core/content/model-cost.ts';
import { launcherOf } from '../../../net/transport/launchers/launcher.ts';
import type { Server } from '../../../net/transport/server-address.ts';
import { catalogLines, toolLines } from '../../view/catalog-view.ts';
import { ANSWER_FLAGS } from '../answer-flags.ts';
import { isWholeServer } from '../arguments.ts';
import { CLIENT_FLAGS, connectOptions } from '../client-flags.ts';
import type { Command, Context } from '../context.ts';
import { jsonFlag } from '../context.ts';
import { NEGATIVE, SUCCESS } from '../exit-codes.ts';
import { toggle } from '../flag.ts';
import { takeServer } from '../operands.ts';

const verboseFlag = toggle('-v, --verbose', msg`show whole descriptions and schemas`);

export const command: Command = {
  usage: 'SERVER [TOOL]',
  flags: [verboseFlag, jsonFlag, ...ANSWER_FLAGS, ...CLIENT_FLAGS],
  examples: [
    'ls "node server.js"',
    'ls "node server.js" search',
    'ls https://example.com/mcp --json',
    'ls -v -- python server.py --debug',
  ],
  async run(context) {
    const server = await takeServer(context);
    const name = isUnquotedCommand(context) ? undefined : context.takeOptional();
    context.expectNoMore();
    if (name === undefined) return printCatalog(context, server);
    const tool = await lsTool(context.runtime, server, name, connectOptions(context));
    context.out.printAll(context.wantsJson ? [writeJson(tool)] : toolLines(context.out, tool));
    return SUCCESS;
  },
};

/** In `ls node server.js` the second word is no tool, and `node` alone would wait until the time-out. */
function isUnquotedCommand({ arguments: { words, trailing } }: Context): boolean {
  const [first = '', second = ''] = words;
  if (trailing || isWholeServer(first)) return false;
  return launcherOf(words) !== undefined || /[/\\]|\.(?:[cm]?[jt]s|py|sh|rb|php|jar|dll)$/.test(second);
}

export async function printCatalog(context: Context, spec: ServerSpec | Server): Promise<number> {
  const { server, version, listings, apps, skills, problems } = await ls(
    context.runtime,
    spec,
    connectOptions(context),
  );
  if (context.wantsJson) {
    const { info, capabilities, instructions } = server;
    context.printJson({
      server: info,
      protocolVersion: version,
      capabilities,
      instructions,
      ...listings,
      apps: apps.length > 0 ? apps : undefined,
      skills: skills.length > 0 ? skills : undefined,
      estimatedTokens: catalogTokens(listings.tools),
      problems: problems.length > 0 ? problems.map((problem) => english(problem)) : undefined,
    });
  } else
    context.out.printAll(
      catalogLines(context.out, server, version, { ...listings, apps, skills }, context.get(verboseFlag)),
    );
  for (const problem of problems) context.note(problem);
  return problems.length > 0 ? NEGATIVE : SUCCESS;
}
