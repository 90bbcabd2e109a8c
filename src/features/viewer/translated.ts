import { errorMessage, Failure } from '../../core/base/failure.ts';
import { english, msg, Text } from '../../core/base/text.ts';
import { type Dictionary, translate } from '../../core/locales/dictionary.ts';
import type { Problem, Translated } from './shapes.ts';

/** Puts messages into the languages of the page. `clean` is applied to their values. */
export class Translator {
  readonly #chinese: Dictionary;
  readonly #clean: (value: string) => string;

  constructor(chinese: Dictionary, clean: (value: string) => string) {
    this.#chinese = chinese;
    this.#clean = clean;
  }

  /** For a message whose values have passed the redactor. */
  readonly text = (text: Text, clean?: (value: string) => string): Translated => {
    const en = english(text, clean);
    const zh = hasWords(text) ? translate(text, this.#chinese, clean) : en;
    return zh === en ? { en } : { en, zh };
  };

  readonly cleaned = (text: Text): Translated => this.text(text, this.#clean);

  problem(error: unknown): Problem {
    if (!(error instanceof Failure))
      return { message: this.cleaned(msg`Internal error: ${errorMessage(error)}`), details: [] };
    const { text, hint, details } = error;
    return {
      message: this.cleaned(text),
      hint: hint && this.cleaned(hint),
      details: details.map(this.cleaned),
    };
  }
}

/** The label of most steps is only names and numbers. */
function hasWords({ wording, values }: Text): boolean {
  return (
    wording.some((part) => /[a-z]/i.test(part)) ||
    values.some((value) => value instanceof Text && hasWords(value))
  );
}
