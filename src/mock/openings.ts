import { readFileSync, statSync } from 'node:fs';
import { kindOfFile } from '../base/wrong-file.ts';
import { legacy, modern } from '../protocol/era.ts';
import { decodeEvent } from '../trace/recording/decode-event.ts';
import type { Script } from './script.ts';
import { ScriptBuilder } from './script-builder.ts';

/** Below this, reading everything is as quick. */
const SMALLEST_BYTES = 2 * 2 ** 20;
const LARGEST_BYTES = 2 ** 30;
/** How far behind an opening request its answer is looked for. */
const LINES_EACH = 16;
const MOST_OPENINGS = 2000;
const LF = 0x0a;

/**
 * The opening requests of a large recording with their answers, found by searching its bytes.
 * Nothing unless they are sure to be answered as they would be from the whole recording.
 */
export function skimOpenings(path: string): Script | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile() || stats.size < SMALLEST_BYTES || stats.size > LARGEST_BYTES) return undefined;
  if (kindOfFile(path) !== 'recording') return undefined;
  const bytes = readFileSync(path);
  const places = ['initialize"', 'discover"'].flatMap((word) => placesOf(word, bytes)).sort((a, b) => a - b);
  if (places.length > MOST_OPENINGS) return undefined;
  const builder = new ScriptBuilder();
  let start = 0;
  for (const place of places) {
    start = Math.max(start, bytes.lastIndexOf(LF, place) + 1);
    for (let count = 0; count < LINES_EACH && start < bytes.length; count++) {
      const end = bytes.indexOf(LF, start) + 1 || bytes.length;
      const event = decodeEvent(bytes.toString('utf8', start, end).trim());
      if (event) builder.add(event);
      start = end;
    }
  }
  const script = builder.build();
  const [handshakes = [], probes = []] = [legacy, modern].map((era) => script.scenes.get(era.opening));
  const openings = [...handshakes, ...probes];
  // Without a probe, the modern requests anywhere in the file say which eras the server speaks.
  const isSure = probes.at(-1)?.call.response?.result !== undefined || !bytes.includes('resultType"');
  const isWhole =
    openings.every(({ call }) => call.response) && openings.some(({ call }) => call.response?.result);
  return isSure && isWhole ? script : undefined;
}

function placesOf(word: string, bytes: Buffer): number[] {
  const places: number[] = [];
  for (
    let at = bytes.indexOf(word);
    at >= 0 && places.length <= MOST_OPENINGS;
    at = bytes.indexOf(word, at + 1)
  )
    places.push(at);
  return places;
}
