import { Failure } from '../../base/failure.ts';
import { asNumber, at, type Json } from '../../base/json.ts';
import { msg } from '../../base/text.ts';
import { VERSION } from '../../base/version.ts';

export const FORMAT = 'mcptap-recording';
export const FORMAT_VERSION = 1;

export const HEADER_LINE = `${JSON.stringify({ format: FORMAT, version: FORMAT_VERSION, writer: `mcptap ${VERSION}` })}\n`;

export function isHeader(line: Json | undefined): boolean {
  return at(line, 'format') === FORMAT;
}

/** Throws unless `firstLine` begins a recording that this release can read. */
export function checkHeader(firstLine: Json | undefined, path: string): void {
  if (!isHeader(firstLine)) {
    throw new Failure(
      'input',
      msg`${path} is not an mcptap recording: its first line is not a recording header.`,
      {
        hint: msg`Make one with: mcptap record -o FILE -- COMMAND`,
      },
    );
  }
  const version = asNumber(at(firstLine, 'version'));
  if (version === undefined || version < 1) {
    throw new Failure('input', msg`The header of ${path} has no valid format version.`, {
      hint: msg`Restore its first line, or record again.`,
    });
  }
  if (version > FORMAT_VERSION) {
    throw new Failure(
      'input',
      msg`${path} has format version ${version}, which is newer than this mcptap reads (${FORMAT_VERSION}).`,
      {
        hint: msg`Upgrade mcptap.`,
      },
    );
  }
}
