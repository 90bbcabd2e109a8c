import { Failure } from '../../base/failure.ts';
import type { Text } from '../../base/text.ts';

/** A part of a filter's text. Its position counts UTF-16 code units from 0, as `slice` and an input field do. */
export interface Piece {
  readonly text: string;
  readonly position: number;
}

/** What is wrong with a filter, and where. */
export class FilterMistake extends Failure {
  readonly position: number;
  /** At least 1, so it may reach past the end where something is missing. */
  readonly length: number;

  constructor(piece: Piece, text: Text, hint?: Text) {
    super('usage', text, { hint });
    this.position = piece.position;
    this.length = Math.max(1, piece.text.length);
  }
}
