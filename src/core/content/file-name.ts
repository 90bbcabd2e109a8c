import { knownMediaType, mediaTypeOf } from './media-type.ts';

const MAX_STEM_LENGTH = 50;
/** Windows takes these for devices, whatever follows the dot. */
const RESERVED = /^(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)/i;
const OFFICE = 'application/vnd.openxmlformats-officedocument';

/** Only types of data. With any extension, a server could plant a script or a config that some program then loads. */
const EXTENSIONS: ReadonlyMap<string, string> = new Map([
  ['image/png', 'png'],
  ['image/jpeg', 'jpg'],
  ['image/gif', 'gif'],
  ['image/webp', 'webp'],
  ['image/bmp', 'bmp'],
  ['image/tiff', 'tiff'],
  ['image/avif', 'avif'],
  ['image/heic', 'heic'],
  ['image/svg+xml', 'svg'],
  ['audio/wav', 'wav'],
  ['audio/mpeg', 'mp3'],
  ['audio/ogg', 'ogg'],
  ['audio/flac', 'flac'],
  ['audio/aac', 'aac'],
  ['audio/mp4', 'm4a'],
  ['audio/webm', 'weba'],
  ['video/mp4', 'mp4'],
  ['video/webm', 'webm'],
  ['text/plain', 'txt'],
  ['text/csv', 'csv'],
  ['application/pdf', 'pdf'],
  ['application/zip', 'zip'],
  ['application/gzip', 'gz'],
  ['application/x-tar', 'tar'],
  [`${OFFICE}.wordprocessingml.document`, 'docx'],
  [`${OFFICE}.spreadsheetml.sheet`, 'xlsx'],
  [`${OFFICE}.presentationml.presentation`, 'pptx'],
]);

export interface FileName {
  readonly stem: string;
  readonly extension: string;
}

/** A name for content from a server that is safe in any folder and shell. `source` is a URI, or any word. */
export function fileNameFor(source: string, mimeType: string, bytes: Buffer): FileName {
  const name = lastSegment(source).replace(/[^\p{L}\p{N}._-]+/gu, '-');
  const [, base = name, suffix = ''] = /^(.+)\.(\w+)$/.exec(name) ?? [];
  const own = suffix.toLowerCase().replace(/^jpeg$/, 'jpg');
  const isOwnKnown = [...EXTENSIONS.values()].includes(own);
  const declared = knownMediaType(mimeType) ?? mimeType.replace(/;.*/s, '').trim().toLowerCase();
  const extension = EXTENSIONS.get(mediaTypeOf(bytes) ?? declared) ?? (isOwnKnown ? own : 'bin');
  const kept = [...(isOwnKnown || own === extension ? base : name).replace(/^[.-]+/, '')]
    .slice(0, MAX_STEM_LENGTH)
    .join('');
  const stem = kept.replace(/[.-]+$/, '') || 'file';
  return { stem: RESERVED.test(stem) ? `file-${stem}` : stem, extension };
}

function lastSegment(uri: string): string {
  const segments = uri.replace(/[?#].*/s, '').split(/[/\\]/);
  const last = segments.findLast((segment) => segment !== '') ?? '';
  try {
    return decodeURIComponent(last);
  } catch {
    return last;
  }
}
