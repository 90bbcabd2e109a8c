import { statSync } from 'node:fs';
import { delimiter, resolve } from 'node:path';
import { IS_WINDOWS } from '../../../core/base/windows-files.ts';
import type { Environment, Launch } from '../system.ts';

/** Most clients do not pass PATHEXT on. */
const USUAL_ENDINGS = ['.com', '.exe', '.bat', '.cmd'];

export function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** The file that launching would run. */
export function findProgram({ command: [program = ''], env, cwd }: Launch): string | undefined {
  const path = (launchVariable(env, 'PATH') ?? '').split(delimiter);
  // Windows looks in the current folder first, and allows quotes around a folder.
  const searched = IS_WINDOWS ? ['', ...path.map((folder) => folder.replaceAll('"', ''))] : path;
  const folders = /[\\/]/.test(program) ? [''] : searched;
  const endings = launchVariable(env, 'PATHEXT')?.split(';') ?? (IS_WINDOWS ? USUAL_ENDINGS : []);
  return folders
    .flatMap((folder) => [...endings, ''].map((ending) => resolve(cwd, folder, program + ending)))
    .find(isFile);
}

function launchVariable(env: Environment, name: string): string | undefined {
  return env[name] ?? Object.entries(env).find(([key, value]) => value && key.toUpperCase() === name)?.[1];
}
