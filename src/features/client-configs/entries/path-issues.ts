import { existsSync } from 'node:fs';
import { basename, isAbsolute, resolve } from 'node:path';
import { msg, type Text } from '../../../core/base/text.ts';
import { withVariables } from '../../../net/transport/server-address.ts';
import { findProgram } from '../../../net/transport/stdio/find-program.ts';
import type { Issue } from '../issue.ts';
import type { Machine } from '../machine.ts';
import { maskWords } from './masking.ts';
import type { Resolved } from './resolve-entry.ts';
import type { ServerEntry } from './server-entry.ts';

const RUNNER = /^(?:node|bun|deno|tsx|python[\d.]*|ruby|php)(?:\.exe)?$/;
const SCRIPT = /^[^-].*\.(?:[cm]?[jt]s|py|rb|php|jar|sh)$/;

/** Finds the files of a stdio entry that do not exist, or that depend on the working directory. */
export function pathIssues(entry: ServerEntry, resolved: Resolved, machine: Machine): Issue[] {
  const { client, root, scope } = entry;
  // A project's own servers start in the project.
  const isAnchored = resolved.cwd !== undefined || scope === 'project' || scope === 'local';
  const relative = resolved.words.flatMap((word, index): Issue[] => {
    if (isAnchored || !isRelativePath(word, index === 0, root)) return [];
    const field = index === 0 ? 'command' : `args[${index - 1}]`;
    const message = msg`Its ${field} is a relative path, but ${client.name} may start it in any working directory.`;
    return [
      { kind: 'relative-path', severity: 'warning', message, hint: msg`Write the absolute path.`, field },
    ];
  });
  // A path with an unset variable in it has already been reported for that.
  const isFilled = ({ field }: Issue): boolean =>
    !resolved.issues.some((each) => each.kind === 'unset-variable' && each.field === field);
  return [...missingFiles(entry, resolved, machine, isAnchored).filter(isFilled), ...relative];
}

function missingFiles(
  entry: ServerEntry,
  { words, env, cwd }: Resolved,
  machine: Machine,
  isAnchored: boolean,
): Issue[] {
  const [program = '', script = ''] = words;
  const [shownProgram = '', shownScript = ''] = maskWords(words);
  const folder = cwd ?? entry.root;
  const issues: Issue[] = [];
  const missing = (field: string, message: Text, hint: Text, isSure = true): number =>
    issues.push({ kind: 'missing-file', severity: isSure ? 'error' : 'warning', message, hint, field });
  const hasFolder = existsSync(folder);
  if (!hasFolder) missing('cwd', msg`Its working directory ${folder} does not exist.`, msg`Correct its cwd.`);
  if (
    !findProgram({
      command: words,
      shownCommand: [],
      env: withVariables(machine.env, env, machine.platform),
      cwd: folder,
    })
  ) {
    const [name = ''] = shownProgram.trim().split(/^\S*[\\/]/.test(shownProgram) ? /\s-/ : /\s/);
    missing('command', msg`Its program ${name} was not found.`, msg`Install it, or give its absolute path.`);
  }
  if (entry.definition.tap.some((word) => isAbsolute(word) && !existsSync(word)))
    missing(
      'tap',
      msg`It is attached to an mcptap that is no longer there.`,
      msg`Run mcptap attach or detach on it.`,
    );
  const isPlaced = isAbsolute(script) || (isAnchored && hasFolder && isRelativePath(script, false, folder));
  if (
    RUNNER.test(basename(program)) &&
    SCRIPT.test(script) &&
    isPlaced &&
    !existsSync(resolve(folder, script))
  ) {
    // Bun and tsx run server.ts when they are given server.js.
    const isSure = isAbsolute(script) && !/^(?:bun|tsx)/.test(basename(program));
    missing(
      'args[0]',
      msg`Its script ${shownScript} does not exist.`,
      msg`Build it, or correct the path.`,
      isSure,
    );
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
