import type { JSX } from 'preact';
import { msg, type Text } from '../../../../core/base/text.ts';
import type { Change } from '../../../../features/viewer/shapes.ts';
import { escapeLine } from '../../../view/escape.ts';
import { t } from '../../words.ts';
import { count } from './words.ts';

const KINDS: Readonly<Record<string, Text>> = {
  gone: msg`gone`,
  added: msg`added`,
  'item-gone': msg`gone`,
  'item-added': msg`added`,
  type: msg`another type`,
  order: msg`another order`,
};

export function Changes({
  changes,
  omitted = 0,
}: {
  readonly changes: readonly Change[];
  readonly omitted?: number;
}): JSX.Element {
  return (
    <div class="changes">
      {changes.map(({ kind, pointer, before, after, lines }, index) => {
        const shown = lines ?? [
          ...(before === undefined ? [] : [`- ${before}`]),
          ...(after === undefined ? [] : [`+ ${after}`]),
        ];
        const what = KINDS[kind];
        return (
          <div key={index}>
            {(pointer !== '' || what) && (
              <p>
                <code>{escapeLine(pointer || '/')}</code> {what && <span class="tag">{t(what)}</span>}
              </p>
            )}
            {shown.map((line, at) =>
              line.startsWith('+') ? (
                <ins key={at}>{escapeLine(line)}</ins>
              ) : (
                <del key={at}>{escapeLine(line)}</del>
              ),
            )}
          </div>
        );
      })}
      {omitted > 0 && <p class="hint">{t(msg`${count(omitted)} more changes are not listed.`)}</p>}
    </div>
  );
}
