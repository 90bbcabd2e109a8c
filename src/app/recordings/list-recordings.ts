import { resolve } from 'node:path';
import { unreadable } from '../../core/base/files.ts';
import type { Runtime } from '../runtime.ts';
import { runningRecordings } from '../taps/running-taps.ts';
import { describeRecording, type RecordingFile, type RecordingInfo } from './describe-recording.ts';
import { FAILED_TEST_MARK, SENT_MARK } from './reading.ts';

export interface ListedRecording extends RecordingInfo {
  /** Its tap is still running. */
  readonly isLive: boolean;
  /** It was left by a scenario that failed. */
  readonly isFailedTest: boolean;
  /** It holds what the user sent from the viewer, to any number of servers, and so is no client's run. */
  readonly isSent: boolean;
}

/** The recordings of the state folder, the last active first. `describe` may remember what it has read. */
export async function listRecordings(
  runtime: Runtime,
  describe = describeRecording,
): Promise<ListedRecording[]> {
  const running = runningRecordings(runtime);
  const listed: ListedRecording[] = [];
  for (const file of filesIn(runtime)) {
    listed.push({
      ...(await describe(file)),
      isLive: running.has(resolve(file.path)),
      isFailedTest: file.path.endsWith(`${FAILED_TEST_MARK}.jsonl`),
      isSent: file.path.endsWith(`${SENT_MARK}.jsonl`),
    });
  }
  return listed.sort((a, b) => b.lastActiveAt - a.lastActiveAt);
}

function filesIn({ state }: Runtime): RecordingFile[] {
  try {
    return state.recordings();
  } catch (error) {
    throw unreadable(state.path, error);
  }
}
