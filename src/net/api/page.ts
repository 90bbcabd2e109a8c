import { readBundledFile } from '../../core/base/bundled-file.ts';
import { bodyResponse } from './responses.ts';

const TYPES = { html: 'text/html', js: 'text/javascript', css: 'text/css' };
const POLICY = {
  'content-security-policy':
    "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; connect-src 'self'; img-src data:; media-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  'referrer-policy': 'no-referrer',
};

/** One of the files that the build makes of `ui/web`. */
export function readPageFile(name: string): Buffer {
  return readBundledFile(`lib/dashboard/${name}`);
}

/** A page or a part of one, which may load nothing from elsewhere. Pages hold no data, so they need no token. */
export function pageResponse(kind: keyof typeof TYPES, body: Buffer | string): Response {
  return bodyResponse(`${TYPES[kind]}; charset=utf-8`, body, POLICY);
}
