import { randomBytes } from 'node:crypto';
import { statSync } from 'node:fs';
import { basename } from 'node:path';
import { Failure } from '../../core/base/failure.ts';
import { unreadable } from '../../core/base/files.ts';
import { msg } from '../../core/base/text.ts';
import { listen } from '../../net/transport/listener/listener.ts';
import { isLoopbackHost } from '../../net/transport/network/addresses.ts';
import { findRecordings } from '../recordings/find-recordings.ts';
import type { Runtime } from '../runtime.ts';
import { DEFAULT_TIMEOUT_MS } from '../servers/open-server.ts';
import { copyOfPipe } from '../targets/target.ts';
import { expectRecording } from '../viewer/dropped-files.ts';
import { type ViewerContext, viewerContext } from '../viewer/source.ts';
import { Viewer } from '../viewer/viewer.ts';
import { viewerApp } from '../viewer/viewer-app.ts';

const BODY_LIMIT = 64 * 2 ** 20;

export interface WebOptions extends Pick<ViewerContext, 'labelOf'> {
  /** Files, or names such as `@search`. Without any, the page shows the latest run and the taps that start later. */
  readonly recordings: readonly string[];
  readonly host: string;
  readonly port: number;
  /** For each answer to a call that is sent from the page. */
  readonly timeoutMs?: number | undefined;
}

export interface RunningViewer {
  /** It holds the token. */
  readonly url: string;
  close(): Promise<void>;
}

/** Serves the viewer. It can start processes, so it listens on loopback only and always needs its token. */
export async function web(runtime: Runtime, options: WebOptions): Promise<RunningViewer> {
  const { recordings, host, port, timeoutMs = DEFAULT_TIMEOUT_MS } = options;
  if (!isLoopbackHost(host))
    throw new Failure('usage', msg`${host} is not a loopback address, and the viewer can start programs.`, {
      hint: msg`Listen on 127.0.0.1. To use it from another machine, forward its port with ssh -L.`,
    });
  const viewer = new Viewer(await viewerContext(runtime, options.labelOf), timeoutMs);
  const named = recordings.length > 0 ? await findRecordings(runtime, recordings, { wholeRun: true }) : [];
  for (const { path } of named) {
    const title = recordings.includes(path) ? basename(path) : undefined;
    viewer.sources.add(await rereadable(runtime, path), 'file', title);
  }
  await viewer.sources.refresh();
  const token = randomBytes(24).toString('base64url');
  const allowed = { hosts: [], origins: [] };
  const { origin, close } = await listen(viewerApp(viewer, token), {
    host,
    port,
    allowed,
    bodyLimit: BODY_LIMIT,
    note: runtime.note,
  });
  return { url: `${origin}/#token=${token}`, close };
}

/** Throws unless it is a recording. A pipe is copied, since the viewer reads a call again when it is opened. */
async function rereadable(runtime: Runtime, path: string): Promise<string> {
  try {
    const stats = statSync(path);
    const own = stats.isFile() || stats.isDirectory() ? path : await copyOfPipe(runtime, path);
    expectRecording(own, path);
    return own;
  } catch (error) {
    throw unreadable(path, error);
  }
}
