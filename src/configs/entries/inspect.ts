import { existsSync } from 'node:fs';
import { basename, delimiter, isAbsolute, resolve } from 'node:path';
import { msg, type Text } from '../../base/text.ts';
import { findProgram } from '../../transport/stdio/find-program.ts';
import type { Environment } from '../../transport/system.ts';
import { fileIssues } from '../files/file-issues.ts';
import { type Issue, type IssueKind, isBlocking } from '../issue.ts';
import { type Machine, spellingOf, variableOf } from '../machine.ts';
import type { Entry } from './entry.ts';
import { maskWords } from './masking.ts';
import { isCommandLine, type Resolved, resolveEntry } from './resolve-entry.ts';

export type Availability = 'ready' | 'blocked' | 'disabled' | 'verified';

/** All that can be known of an entry without starting it. */
export interface Inspection extends Resolved {
  readonly entry: Entry;
  readonly availability: Availability;
}

const RUNNER = /^(?:node|bun|deno|tsx|python[\d.]*|ruby|php)(?:\.exe)?$/;
const SCRIPT = /^[^-].*\.(?:[cm]?[jt]s|py|rb|php|jar|sh)$/;

const issue = (kind: IssueKind, severity: Issue['severity'], message: Text, hint?: Text): Issue => ({
  kind,
  severity,
  message,
  hint,
});

export function inspect(entry: Entry, machine: Machine): Inspection {
  const filled = resolveEntry(entry, machine);
  const resolved = { ...filled, env: withAppendedPath(entry, filled.env, machine) };
  const { transport, mistakes } = entry.definition;
  const issues = [
    ...mistakes.map((mistake) => issue('invalid-entry', 'error', mistake, msg`Correct the entry.`)),
    ...resolved.issues,
    ...(mistakes.length > 0
      ? []
      : transport === 'stdio'
        ? localIssues(entry, resolved, machine)
        : remoteIssues(entry, resolved)),
    ...fileIssues(entry.file, entry.client),
  ];
  const availability = entry.whyOff ? 'disabled' : issues.some(isBlocking) ? 'blocked' : 'ready';
  return { ...resolved, issues, entry, availability };
}

function withAppendedPath({ client }: Entry, env: Environment, machine: Machine): Environment {
  const key = spellingOf({ ...machine, env }, 'PATH');
  if (!client.appendsPath || !env[key]) return env;
  return { ...env, [key]: [variableOf(machine, 'PATH'), env[key]].filter(Boolean).join(delimiter) };
}

function remoteIssues({ client, definition, fields }: Entry, { url = '', issues: found }: Resolved): Issue[] {
  const { transport, hasHeadersHelper } = definition;
  if (transport === 'extension')
    return [
      issue(
        'unsupported',
        'error',
        msg`It comes from an extension, so only ${client.name} knows its command.`,
      ),
    ];
  if (transport === 'ws' || /^(?:unix|pipe):/i.test(url))
    return [
      issue(
        'unsupported',
        'error',
        msg`It uses a WebSocket, a socket file or a pipe, which mcptap does not speak.`,
      ),
    ];
  const issues: Issue[] = [];
  if (!(/^https?:\/\//i.test(url) && URL.canParse(url)) && !found.some(({ field }) => field === 'url'))
    issues.push(issue('invalid-entry', 'error', msg`Its url is not a valid http:// or https:// URL.`));
  // These keep the client from the server, but not mcptap.
  if (client.refuses?.some((each) => each === transport)) {
    const message = msg`${client.name} does not take ${transport} servers from this file, and may drop the file's other servers for it.`;
    issues.push({
      ...issue(
        'invalid-entry',
        'error',
        message,
        msg`Put a stdio bridge in its place: mcptap watch --print-config URL`,
      ),
      field: 'type',
    });
  } else if (client.untypedUrl === 'error' && fields.type === undefined) {
    const message = msg`It has a url but no type, which ${client.name} refuses.`;
    issues.push({
      ...issue('invalid-entry', 'error', message, msg`Add "type": "streamable-http" or "sse".`),
      field: 'type',
    });
  }
  if (hasHeadersHelper)
    issues.push(
      issue(
        'unsupported',
        'warning',
        msg`Its headersHelper is a shell command, which mcptap never runs.`,
        msg`Give its headers with --header.`,
      ),
    );
  return issues;
}

function localIssues(entry: Entry, { words, env, cwd, issues: found }: Resolved, machine: Machine): Issue[] {
  const { client, definition, root, scope } = entry;
  const isUnfilled = (name: string): boolean =>
    found.some(({ kind, field }) => kind === 'unset-variable' && field === name);
  const [program = '', ...args] = words;
  const [shownProgram = '', ...shownArgs] = maskWords(words);
  const folder = cwd ?? root;
  const issues: Issue[] = [];
  const missing = (message: Text, hint: Text, field: string): number =>
    issues.push({ ...issue('missing-file', 'error', message, hint), field });
  const launch = { command: words, shownCommand: [], env: { ...machine.env, ...env }, cwd: folder };
  if (!existsSync(folder) && !isUnfilled('cwd'))
    missing(msg`Its working directory ${folder} does not exist.`, msg`Correct its cwd.`, 'cwd');
  if (!isUnfilled('command') && !findProgram(launch)) {
    const [name = ''] = /^\S*[\\/]/.test(shownProgram) ? shownProgram.split(/\s-/) : shownProgram.split(/\s/);
    missing(msg`Its program ${name} was not found.`, msg`Install it, or give its absolute path.`, 'command');
  }
  if (definition.tap.some((word) => isAbsolute(word) && !existsSync(word)))
    missing(
      msg`It is attached to an mcptap that is no longer there.`,
      msg`Run mcptap attach or detach on it.`,
      'tap',
    );
  if (isCommandLine(entry) && client.id !== 'mcptap')
    issues.push(
      issue(
        'invalid-entry',
        'warning',
        msg`Its command holds arguments, which most clients take for a part of the program's name.`,
        msg`Move them to args.`,
      ),
    );
  const [script = ''] = args;
  if (
    RUNNER.test(basename(program)) &&
    SCRIPT.test(script) &&
    isAbsolute(script) &&
    !existsSync(script) &&
    !isUnfilled('args[0]')
  )
    issues.push(
      issue(
        'missing-file',
        'warning',
        msg`Its script ${shownArgs[0] ?? ''} does not exist.`,
        msg`Build it, or correct the path.`,
      ),
    );
  // A project's own servers start in the project.
  if (cwd === undefined && scope !== 'project' && scope !== 'local') {
    for (const [index, word] of words.entries()) {
      if (!isRelativePath(word, index === 0, folder)) continue;
      const field = index === 0 ? 'command' : `args[${index - 1}]`;
      const message = msg`Its ${field} is a relative path, but ${client.name} may start it in any working directory.`;
      issues.push({ ...issue('relative-path', 'warning', message, msg`Write the absolute path.`), field });
    }
  }
  return issues;
}

export function isRelativePath(word: string, isProgram: boolean, folder: string): boolean {
  if (isAbsolute(word) || /^(?:[-~$%@{]|[A-Za-z]:)|:\/\/|\0/.test(word)) return false;
  if (isProgram) return /[\\/]/.test(word);
  return (
    /^\.\.?(?:$|[\\/])/.test(word) ||
    (SCRIPT.test(word) && !/\s/.test(word)) ||
    (/[./\\]/.test(word) && existsSync(resolve(folder, word)))
  );
}
