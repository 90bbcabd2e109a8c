import type { JSX } from 'preact';
import { msg, type Text } from '../../../../core/base/text.ts';
import { Code } from '../../parts/code.tsx';
import { t } from '../../words.ts';

const STEPS: readonly (readonly [Text, string])[] = [
  [msg`Put the tap in front of the servers that your clients use.`, 'mcptap attach --all'],
  [msg`Or choose one of them. This lists their names.`, 'mcptap discover'],
];

export function Welcome(): JSX.Element {
  return (
    <div class="sheet">
      <section class="card start">
        <h1>{t(msg`See what your client says to its servers`)}</h1>
        <p class="hint">{t(msg`Nothing has been recorded yet. Calls appear here as they happen.`)}</p>
        {STEPS.map(([label, command]) => (
          <Code key={command} label={label} text={command} />
        ))}
        <p>
          {t(
            msg`Then restart the client, and use it as usual. mcptap detach --all takes the taps out again.`,
          )}
        </p>
        <p class="empty">{t(msg`To look at a recording that you already have, drop it on this page.`)}</p>
      </section>
    </div>
  );
}
