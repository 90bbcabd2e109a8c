import type { JSX } from 'preact';
import { msg } from '../../../../core/base/text.ts';
import type { Consent } from '../../../../features/viewer/shapes.ts';
import { escapeLine } from '../../../view/escape.ts';
import { t } from '../../words.ts';
import { said } from '../data/problem.ts';
import { Dialog } from '../parts/dialog.tsx';
import { update, work } from '../work.ts';

const WORDS = {
  command: [
    msg`Run this command?`,
    msg`It runs on this machine with your rights. A recording can name any command, so read it first.`,
    msg`Run it`,
  ],
  url: [msg`Connect to this server?`, msg`A recording can name any address, so read it first.`, msg`Connect`],
  project: [
    msg`Trust this project's server?`,
    msg`Your yes is remembered until its entry changes.`,
    msg`Trust it`,
  ],
} as const;

/** Repeats a request with the user's yes, if the server asks for one. It gives nothing after a no. */
export async function withConsent<Answer extends { readonly consent?: Consent | undefined }>(
  ask: (agreed?: string) => Promise<Answer>,
): Promise<Answer | undefined> {
  let answer = await ask();
  while (answer.consent) {
    const { consent } = answer;
    const isAgreed = await new Promise<boolean>((resolve) =>
      update({ question: { consent, answer: resolve } }),
    );
    update({ question: undefined });
    if (!isAgreed) return undefined;
    answer = await ask(consent.id);
  }
  return answer;
}

export function ConsentDialog(): JSX.Element | null {
  if (!work.question) return null;
  const { consent, answer } = work.question;
  const [title, warning, yes] = WORDS[consent.kind];
  return (
    <Dialog key={consent.id} title={title} onClose={() => answer(false)}>
      <div class="block">
        <pre>{escapeLine(consent.address)}</pre>
      </div>
      <ul class="hint plain-list">
        {consent.details.map((detail) => (
          <li key={detail.en}>{said(detail)}</li>
        ))}
      </ul>
      <p class="warning">{t(warning)}</p>
      <div class="buttons">
        {/* The key that sent the call must not also agree. */}
        <button type="button" class="last" autofocus onClick={() => answer(false)}>
          {t(msg`Cancel`)}
        </button>
        <button type="button" class="primary" onClick={(event) => event.detail < 2 && answer(true)}>
          {t(yes)}
        </button>
      </div>
    </Dialog>
  );
}
