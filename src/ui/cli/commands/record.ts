import { recordTo } from '../../../app/taps/recording-sink.ts';
import { msg, plural, type Text } from '../../../core/base/text.ts';
import type { MaskCounts } from '../../../core/redaction/mask-counts.ts';
import type { Sink } from '../../../core/trace/sink.ts';
import { escapeLines } from '../../view/escape.ts';
import type { Screen } from '../../view/screen.ts';
import type { Command } from '../context.ts';
import { anyText, withDefault } from '../flag.ts';
import { runProxy } from '../proxy-command.ts';
import { PROXY_FLAGS } from '../proxy-flags.ts';
import { quietServerFlag } from '../server-flags.ts';
import { freshFlag, noRedactFlag } from '../view-flags.ts';

const outFlag = withDefault(
  '-o, --out <file>',
  msg`the recording; a further launch appends to it`,
  anyText,
  'session.jsonl',
);

export const command: Command = {
  usage: '[-o FILE] [flags] SERVER',
  takesBareCommand: true,
  isProxy: true,
  flags: [outFlag, ...PROXY_FLAGS],
  examples: [
    'record -o session.jsonl -- node server.js',
    'record https://example.com/mcp -o session.jsonl --listen 8080',
  ],
  async run(context) {
    const path = context.get(outFlag);
    if (
      !context.has(outFlag) &&
      context.arguments.trailing?.some((word) => word === '-o' || word === '--out')
    )
      throw context.usageFailure(
        msg`-o FILE must come before an unquoted command. If that -o is the server's own, give one to mcptap too.`,
      );
    let isRecording = false;
    const code = await runProxy(context, (name) => {
      isRecording = true;
      return [
        recordTo(context.runtime, path, { fresh: context.get(freshFlag), name }),
        ...(context.get(quietServerFlag) ? [] : [passStderr(context.err)]),
      ];
    });
    if (isRecording && !context.get(noRedactFlag))
      context.note(describeMasked(context.runtime.redactor.counts));
    return code;
  },
};

function describeMasked({ byRule }: MaskCounts): Text {
  const total = byRule.reduce((sum, [, count]) => sum + count, 0);
  if (total === 0) return msg`No value was masked.`;
  const rules = byRule.map(([rule, count]) => `${count} ${rule}`).join(', ');
  return plural(
    total,
    msg`Masked 1 value, by rule: ${rules}.`,
    msg`Masked ${total} values, by rule: ${rules}.`,
  );
}

/** The client's log keeps what the server says, as it would without us. */
function passStderr(screen: Screen): Sink {
  return {
    write(event) {
      if (event.kind === 'stderr' && !screen.isBackedUp)
        screen.printAll(screen.stream.isTTY ? escapeLines(event.text) : [event.text]);
    },
  };
}
