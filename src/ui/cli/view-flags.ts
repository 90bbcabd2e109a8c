import { msg } from '../../core/base/text.ts';
import { toggle } from './flag.ts';

export const fullFlag = toggle('--full', msg`do not cut frames to the terminal's width`);
export const noRedactFlag = toggle('--no-redact', msg`leave secrets as they are`);
export const quietFlag = toggle(
  '-q, --quiet',
  msg`print one line for each finding, and one closing line; with --json, list only the rules that failed`,
);

export const freshFlag = toggle('--fresh', msg`replace the file instead of appending to it`);
