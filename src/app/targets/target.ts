import { createReadStream, createWriteStream, mkdtempSync, rmSync, type Stats, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { isRecording, isSnapshot, kindOfText } from '../../core/base/file-kind.ts';
import { readTextFile, unreadable } from '../../core/base/files.ts';
import { msg } from '../../core/base/text.ts';
import { kindOfFile, wrongFile } from '../../core/base/wrong-file.ts';
import type { Server } from '../../net/transport/server-address.ts';
import { isUrl } from '../../net/transport/server-argument.ts';
import type { Runtime } from '../runtime.ts';
import { nameOfServer, resolveServer } from '../servers/resolve-server.ts';
import type { ServerSettings, ServerSpec } from '../servers/server-settings.ts';

/** What a verdict is about. `name` is how it is shown. */
export type Target = ServerTarget | FileTarget | TextTarget;

export interface ServerTarget {
  readonly kind: 'server';
  readonly name: string;
  readonly server: Server;
}

export interface FileTarget {
  readonly kind: 'recording' | 'snapshot';
  readonly name: string;
  readonly path: string;
}

/** A snapshot that stands in no file. */
export interface TextTarget {
  readonly kind: 'text';
  readonly name: string;
  readonly text: string;
}

/** A word may be a file or a server. Any other spec is a server. */
export async function resolveTarget(
  runtime: Runtime,
  spec: ServerSpec,
  settings: ServerSettings,
): Promise<ServerTarget | FileTarget> {
  const mayBeFile = typeof spec === 'string' && !isUrl(spec) && !spec.startsWith('@');
  return (mayBeFile ? await fileTarget(runtime, spec) : undefined) ?? serverTarget(runtime, spec, settings);
}

export async function serverTarget(
  runtime: Runtime,
  spec: ServerSpec,
  settings: ServerSettings,
): Promise<ServerTarget> {
  const server = await resolveServer(runtime, spec, settings);
  return {
    kind: 'server',
    server,
    name: typeof spec === 'string' && spec.startsWith('@') ? spec : nameOfServer(server),
  };
}

/** Files are told apart by what is in them. One that is neither known nor a program is read as a snapshot, which says what is wrong. */
export async function fileTarget(runtime: Runtime, name: string): Promise<FileTarget | undefined> {
  const isMeantAsFile = /^\S*\.(?:jsonl?|ndjson)$/i.test(name);
  let stats: Stats;
  try {
    stats = statSync(name);
  } catch (error) {
    if (isMeantAsFile) throw unreadable(name, error);
    return undefined;
  }
  if (stats.isDirectory() && !/[\\/.]/.test(name)) return undefined;
  const path = stats.isFile() || stats.isDirectory() ? name : await copyOfPipe(runtime, name);
  const kind = kindOfFile(path);
  const isRunnable = (stats.mode & 0o111) !== 0 || /\.(?:[cm]?[jt]s|py|exe|cmd|bat)$/i.test(name);
  const isProgram =
    stats.isFile() &&
    !isMeantAsFile &&
    isRunnable &&
    ['unknown', 'empty', 'archive', 'binary'].includes(kind);
  return isProgram ? undefined : savedTarget(name, path);
}

/** A file that is known to be meant as a recording or a snapshot. */
export function savedTarget(name: string, path = name): FileTarget {
  return { kind: savedKind(path, name), name, path };
}

function savedKind(path: string, name: string): 'recording' | 'snapshot' {
  const byHead = kindOfFile(path);
  if (isRecording(byHead)) return 'recording';
  // With its keys in another order, a snapshot may say what it is only at its end.
  const kind = byHead === 'listing' ? kindOfText(readTextFile(path)) : byHead;
  if (isSnapshot(kind) || kind === 'unknown' || kind === 'empty') return 'snapshot';
  throw wrongFile(name, kind, {
    wanted: msg`A recording, a snapshot or a server is needed here.`,
    hint: msg`Make a file with mcptap record or mcptap snapshot, or give the server itself.`,
  });
}

/** As in `diff <(git show main:mcptap.contract.json) …`, which can be read only once. */
export async function copyOfPipe(runtime: Runtime, path: string): Promise<string> {
  const folder = mkdtempSync(join(tmpdir(), 'mcptap-'));
  runtime.afterwards(() => rmSync(folder, { recursive: true, force: true }));
  await pipeline(createReadStream(path), createWriteStream(join(folder, 'input'))).catch((error: unknown) => {
    throw unreadable(path, error);
  });
  return join(folder, 'input');
}
