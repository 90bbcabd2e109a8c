import * as files from './file-targets.ts';
import * as texts from './text-targets.ts';

export const TARGETS = { ...texts, ...files };
