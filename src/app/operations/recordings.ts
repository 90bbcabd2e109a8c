import { recordingsNamed } from '../recordings/find-recordings.ts';
import { listRecordings } from '../recordings/list-recordings.ts';
import { type Run, runsOf } from '../recordings/runs.ts';
import type { Runtime } from '../runtime.ts';

export interface NumberedRun {
  /** The latest run is 1. */
  readonly number: number;
  readonly client: string | undefined;
  readonly recordings: Run;
}

/** The state folder's recordings by run, the latest first. With names, only those of these servers. */
export async function recordings(runtime: Runtime, names: readonly string[]): Promise<NumberedRun[]> {
  const listed = await listRecordings(runtime);
  const wanted = names.length > 0 ? names.flatMap((name) => recordingsNamed(runtime, listed, name)) : listed;
  return runsOf(listed)
    .map((run, index) => ({
      number: index + 1,
      client: run.find(({ client }) => client !== undefined)?.client,
      recordings: run.filter((each) => wanted.includes(each)),
    }))
    .filter((run) => run.recordings.length > 0);
}
