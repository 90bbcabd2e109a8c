import { msg, type Text } from '../base/text.ts';
import type { Screen } from '../view/screen.ts';
import { padEnd, widthOf } from '../view/width.ts';
import { wrap } from '../view/wrap.ts';
import type { Command } from './command.ts';
import { COMMANDS, type CommandEntry } from './command-table.ts';

const WIDEST = 100;
/** With less room beside the terms, their meanings go below them. */
const NARROWEST_MEANING = 30;

type Row = readonly [term: string, meaning: Text];

const HELP: Row = ['-h, --help', msg`show this help`];
const ABOUT_SERVER = msg`SERVER is a quoted command ("node server.js"), a URL, an @name, or -- and a command.`;

export function mainHelp(screen: Screen): string {
  return page(screen, 'COMMAND …', msg`The black box for the Model Context Protocol.`, [
    list(
      screen,
      msg`Commands:`,
      COMMANDS.map(({ name, summary }) => [name, summary]),
    ),
    list(screen, msg`Options:`, [['-V, --version', msg`print the version`], HELP]),
    paragraph(screen, ABOUT_SERVER),
    paragraph(screen, msg`New here? Run: mcptap demo`),
  ]);
}

export function commandHelp(screen: Screen, { name, summary }: CommandEntry, command: Command): string {
  const flags = command.flags.filter(({ isHidden }) => !isHidden).map(({ spec, help }): Row => [spec, help]);
  return page(screen, `${name} ${command.usage}`.trim(), summary, [
    list(screen, msg`Options:`, [...flags, HELP]),
    ...(/SERVER|TARGET/.test(command.usage) ? [paragraph(screen, ABOUT_SERVER)] : []),
    [screen.say(msg`Examples:`), ...command.examples.map((example) => `  mcptap ${example}`)],
  ]);
}

function page(screen: Screen, usage: string, summary: Text, blocks: readonly string[][]): string {
  const all = [[screen.say(msg`Usage: mcptap ${usage}`)], paragraph(screen, summary), ...blocks];
  return all.map((lines) => lines.join('\n')).join('\n\n');
}

function paragraph(screen: Screen, text: Text, indent = 0): string[] {
  return wrap(screen.say(text), Math.min(WIDEST, screen.columns) - indent).map((line) => line.trim());
}

function list(screen: Screen, title: Text, rows: readonly Row[]): string[] {
  const beside = Math.max(...rows.map(([term]) => widthOf(term))) + 4;
  const isStacked = screen.columns - beside < NARROWEST_MEANING;
  const indent = isStacked ? 6 : beside;
  const lines = rows.flatMap(([term, meaning]) => [
    ...(isStacked ? [`  ${term}`] : []),
    ...paragraph(screen, meaning, indent).map(
      (line, index) => padEnd(index > 0 || isStacked ? '' : `  ${term}`, indent) + line,
    ),
  ]);
  return [screen.say(title), ...lines];
}
