import { renameSync } from 'node:fs';
import { devNull } from 'node:os';
import { sep } from 'node:path';
import { errorCode, Failure } from './failure.ts';
import { msg } from './text.ts';
import { pause } from './timers.ts';

/** Whether files are those of Windows. */
export const IS_WINDOWS = sep === '\\';

const RENAME_WAITS_MS = [10, 50, 150, 300, 500, 1000];

/** Node would take NUL for an ordinary name, and make a file that Explorer cannot delete. */
export function withNullDevice(path: string): string {
  return IS_WINDOWS && /^nul:?$/i.test(path) ? devNull : path;
}

/** Windows replaces no file that is open, as it is for a moment to any reader, virus scanner or indexer. */
export async function renameOver(draft: string, target: string): Promise<void> {
  for (const waitMs of [...RENAME_WAITS_MS, 0]) {
    try {
      return renameSync(draft, target);
    } catch (error) {
      if (!IS_WINDOWS || !['EPERM', 'EACCES', 'EBUSY'].includes(errorCode(error) ?? '')) throw error;
    }
    await pause(waitMs);
  }
  throw new Failure(
    'input',
    msg`Cannot replace ${target}: another program has it open, or it is read-only.`,
    {
      hint: msg`Close that program, or choose another path.`,
    },
  );
}
