import { asString } from '../../core/base/json.ts';
import { within } from '../../core/base/timers.ts';
import { askSession } from '../../net/transport/session/session-link.ts';
import type { Runtime } from '../runtime.ts';
import { readSessionFile, sessionNames } from '../sessions/session-file.ts';

const MAX_WAIT_MS = 1000;

/** The names of the running sessions of `mcptap session`, by the paths that they record to. */
export async function sessionsByRecording(runtime: Runtime): Promise<Map<string, string>> {
  const found = await Promise.all(
    sessionNames(runtime).map(async (name) => {
      const file = readSessionFile(runtime, name);
      const status = file && askSession(file, 'status', () => {}).catch(() => undefined);
      const path = asString((status && (await within(MAX_WAIT_MS, status)))?.recording);
      return path === undefined ? [] : [[path, name] as const];
    }),
  );
  return new Map(found.flat());
}
