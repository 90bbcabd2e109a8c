import { mayObserve } from '../../../app/operations/watch.ts';
import { observer, recordTo, recordToState } from '../../../app/taps/recording-sink.ts';
import { msg } from '../../../core/base/text.ts';
import type { Sink } from '../../../core/trace/sink.ts';
import { isOwnRequest } from '../../../net/proxy/reload/own-request.ts';
import { LiveView } from '../../view/live-view.ts';
import { summaryLines } from '../../view/summary-view.ts';
import type { Command } from '../context.ts';
import { toggle } from '../flag.ts';
import { runProxy } from '../proxy-command.ts';
import { PROXY_FLAGS, reloadFlag } from '../proxy-flags.ts';
import { noRecordFlag, recordFlag, recordPath } from '../record-flags.ts';
import { quietServerFlag } from '../server-flags.ts';
import { scriptFlag, tuiFlag } from '../tui/flags.ts';
import { freshFlag, fullFlag, noRedactFlag } from '../view-flags.ts';

const traceFlag = toggle('--trace', msg`also show every HTTP status and header`);

export const command: Command = {
  usage: '[flags] SERVER',
  takesBareCommand: true,
  isProxy: true,
  flags: [recordFlag, noRecordFlag, reloadFlag, fullFlag, traceFlag, tuiFlag, scriptFlag, ...PROXY_FLAGS],
  examples: [
    'watch --print-config node server.js',
    'watch --record session.jsonl npx -y some-server /data',
    'watch --reload src node src/server.js',
    'watch https://example.com/mcp --listen 8080',
    'watch --listen 8080 -- node server.js',
  ],
  async run(context) {
    const { err } = context;
    const path = recordPath(context);
    const isUnrecorded = context.get(noRecordFlag);
    const isQuiet = context.get(quietServerFlag);
    const showsAll = context.get(traceFlag) || !context.has(reloadFlag);
    const view = new LiveView(err, {
      detail: 'frame',
      isFull: context.get(fullFlag),
      showsHttp: context.get(traceFlag),
      shows: ({ kind, call }) =>
        !(isQuiet && kind === 'stderr') && (showsAll || !call || !isOwnRequest(call.request)),
    });
    const recording = (name: string | undefined): Sink[] =>
      path !== undefined
        ? [recordTo(context.runtime, path, { fresh: context.get(freshFlag), name })]
        : isUnrecorded
          ? []
          : recordToState(context.runtime, name);
    if (context.get(tuiFlag) && mayObserve(context.runtime, context.get(noRedactFlag)))
      return (await import('../tui/watch.ts')).watchOnScreen(context, recording, context.get(traceFlag));
    if (context.has(scriptFlag) && !context.get(tuiFlag))
      throw context.usageFailure(msg`--script needs --tui.`);
    const code = await runProxy(context, (name) => [...recording(name), observer(context.runtime, view)]);
    const summary = view.finish();
    if (summary.counts.connections > 0) err.printAll(['', ...summaryLines(err, summary)]);
    return code;
  },
};
