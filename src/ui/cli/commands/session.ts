import {
  listSessions,
  restartSession,
  serveSession,
  startSession,
  stopSession,
} from '../../../app/operations/session.ts';
import { didYouMean } from '../../../core/base/did-you-mean.ts';
import type { JsonObject } from '../../../core/base/json.ts';
import { msg } from '../../../core/base/text.ts';
import { sessionLines, sessionTable } from '../../view/session-view.ts';
import { answering, rootFlag } from '../answer-flags.ts';
import { timeoutFlag, versionFlag } from '../client-flags.ts';
import { type Command, type Context, configFlag, jsonFlag } from '../context.ts';
import { declareFlag } from '../declare-flag.ts';
import { SUCCESS } from '../exit-codes.ts';
import { anyText, nameOf, positiveNumber, repeatable, withDefault } from '../flag.ts';
import { serverSettings, takeServerSpec } from '../operands.ts';
import { noRecordFlag, recordFlag, recordPath } from '../record-flags.ts';
import { rootUri } from '../root-uri.ts';
import { SERVER_FLAGS } from '../server-flags.ts';

const ACTIONS = ['start', 'list', 'restart', 'stop'];
/** What `start` runs in the background. */
const SERVE = '__serve';

const watchFlag = repeatable(
  '--watch <path>',
  msg`restart the server when this file or folder changes; repeatable`,
  anyText,
);
const idleFlag = withDefault(
  '--idle <seconds>',
  msg`end the session after this long without a command`,
  positiveNumber(msg`seconds`),
  '1800',
);

const START_FLAGS = [
  watchFlag,
  idleFlag,
  recordFlag,
  noRecordFlag,
  rootFlag,
  declareFlag,
  timeoutFlag,
  versionFlag,
  ...SERVER_FLAGS,
];

export const command: Command = {
  usage: 'start NAME SERVER | list | restart NAME | stop NAME',
  flags: [...START_FLAGS, jsonFlag],
  examples: [
    'session start dev "node server.js" --watch src',
    'session start api https://example.com/mcp --bearer-env API_TOKEN',
    'session list',
    'session stop dev',
  ],
  async run(context) {
    const { runtime, out } = context;
    const action = context.takeOptional() ?? 'list';
    if (action === SERVE) await serveSession(runtime, context.host);
    else if (action === 'list') {
      expectNothingElse(context, action);
      const sessions = await listSessions(runtime);
      if (context.wantsJson) context.printJson({ sessions });
      else out.printAll(sessionTable(out, sessions));
    } else {
      const status = await act(context, action);
      if (context.wantsJson) context.printJson(status);
      else out.printAll(sessionLines(out, status));
    }
    return SUCCESS;
  },
};

function act(context: Context, action: string): Promise<JsonObject> {
  if (!ACTIONS.includes(action))
    throw context.usageFailure(
      msg`session has no action named ${action}. ${didYouMean(action, ACTIONS) ?? ''}`,
    );
  const name = context.take('NAME').replace(/^@/, '');
  if (action === 'start') return start(context, name);
  expectNothingElse(context, action);
  return (action === 'stop' ? stopSession : restartSession)(context.runtime, name);
}

function start(context: Context, name: string): Promise<JsonObject> {
  const { runtime, host } = context;
  const spec = takeServerSpec(context);
  context.expectNoMore();
  const { consent, ...settings } = serverSettings(context);
  const config = runtime.config ? [nameOf(configFlag), runtime.config.path] : [];
  return startSession(
    runtime,
    {
      ...settings,
      name,
      spec,
      protocolVersion: context.get(versionFlag),
      timeoutMs: context.get(timeoutFlag) * 1000,
      capabilities: answering(context, false).capabilities,
      rootUris: context.get(rootFlag).map((folder) => rootUri(context, folder)),
      watchedPaths: context.get(watchFlag),
      idleSeconds: context.get(idleFlag),
      recordPath: recordPath(context),
      isRecorded: !context.get(noRecordFlag),
    },
    { consent, launcher: [...host.self, 'session', SERVE, name, ...config] },
  );
}

function expectNothingElse(context: Context, action: string): void {
  context.expectNoMore();
  const flag = START_FLAGS.find((each) => context.has(each) && each !== timeoutFlag);
  if (flag)
    throw context.usageFailure(msg`${nameOf(flag)} belongs to session start, and not to session ${action}.`);
}
