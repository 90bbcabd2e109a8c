import type { JSX } from 'preact';
import { msg } from '../../../../core/base/text.ts';
import type { Finding, Findings, Session } from '../../../../features/viewer/shapes.ts';
import { escapeLine } from '../../../view/escape.ts';
import { useFirstFew } from '../../parts/first-few.tsx';
import { t } from '../../words.ts';
import { problemText, said } from '../data/problem.ts';
import type { Loaded } from '../data/use-polled.ts';
import { CallLink, ServerName, Trouble } from '../parts/labels.tsx';
import { LongText } from '../parts/long-text.tsx';
import { sessionTitle } from '../parts/words.ts';
import { place } from '../place.ts';
import { update } from '../work.ts';

const SEVERITIES = { error: msg`error`, warning: msg`warning`, info: msg`note` };
const TONES = { error: 'bad', warning: 'warn', info: 'plain' };
const ORDER = ['error', 'warning', 'info'];
const LINKS_AT_ONCE = 12;

interface Props {
  readonly loaded: Loaded<Findings | undefined>;
  readonly sessions: readonly Session[];
}

export function FindingsView({ loaded: { value, problem, isCurrent }, sessions }: Props): JSX.Element {
  const { findings = [], running = [], waiting = [], problems = [] } = value ?? {};
  const nameOf = (id: string): string => sessionTitle(sessions.find((each) => each.id === id));
  const isSettled = value && running.length + waiting.length + problems.length === 0;
  const sorted = findings.toSorted((a, b) => ORDER.indexOf(a.severity) - ORDER.indexOf(b.severity));
  return (
    <div class="sheet">
      <Trouble text={problem} />
      {problems.map((each) => (
        <Trouble key={each.message.en} text={msg`${problemText(each)}`} />
      ))}
      {running.length > 0 && findings.length === 0 && (
        <p class="hint busy">{t(msg`Examining ${running.map(nameOf).join(', ')}…`)}</p>
      )}
      {waiting.length > 0 && (
        <p class="empty">
          {t(msg`${waiting.map(nameOf).join(', ')} is large, and has not been examined.`)}{' '}
          <button type="button" onClick={() => update({ includesLarge: true })}>
            {t(msg`Examine it`)}
          </button>
        </p>
      )}
      {isCurrent && !value && !problem && (
        <p class="empty">
          {t(
            msg`This export holds no findings, because its recording was large, filtered or read from a pipe.`,
          )}
        </p>
      )}
      {isSettled && findings.length === 0 && (
        <p class="empty">{t(msg`Neither triage nor check found anything.`)}</p>
      )}
      {sorted.map((finding, index) => (
        <FindingCard
          key={index}
          finding={finding}
          server={sessions.length > 1 ? nameOf(finding.session) : undefined}
          hasLinks
        />
      ))}
    </div>
  );
}

interface CardProps {
  readonly finding: Finding;
  readonly server?: string | undefined;
  readonly hasLinks?: boolean;
}

export function FindingCard({ finding, server, hasLinks }: CardProps): JSX.Element {
  const { severity, rule, subject, message, hint, evidence, rows } = finding;
  const [links, more] = useFirstFew(hasLinks ? rows : [], LINKS_AT_ONCE);
  return (
    <article class="card finding">
      <header>
        <span class={`tag status ${TONES[severity]}`}>{t(SEVERITIES[severity])}</span>
        <b>{escapeLine(subject)}</b>
        <ServerName name={server} />
        <code class="last">{rule}</code>
      </header>
      <p>{said(message)}</p>
      {evidence && (
        <div class="block">
          <pre>
            <LongText text={evidence} step={600} />
          </pre>
        </div>
      )}
      {hint && <p class="hint">{said(hint)}</p>}
      {links.length > 0 && (
        <p class="links">
          {rows.length > 1 && <span class="hint">{t(msg`Seen in:`)}</span>}
          {links.map((key, index) => (
            <CallLink key={key} call={key} class={key === place.call ? 'current' : undefined}>
              {rows.length === 1 ? t(msg`Show where`) : index + 1}
            </CallLink>
          ))}
          {more}
        </p>
      )}
    </article>
  );
}
