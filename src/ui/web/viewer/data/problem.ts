import { msg } from '../../../../core/base/text.ts';
import type { Problem, Translated } from '../../../../features/viewer/shapes.ts';
import { escapeLine } from '../../../view/escape.ts';
import { RequestError } from '../../api/request.ts';
import { LANGUAGE } from '../../words.ts';

/** A message of the server's in the reader's language. */
export function said({ en, zh = en }: Translated): string {
  return escapeLine(LANGUAGE === 'en' ? en : zh);
}

export function problemText({ message, hint, details }: Problem): string {
  return [message, ...details, ...(hint ? [hint] : [])].map(said).join(' ');
}

export function problemError(problem: Problem): RequestError {
  return new RequestError(msg`${problemText(problem)}`);
}
