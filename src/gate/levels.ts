import type { ProjectConfig } from '../configs/project-config.ts';
import type { Policy } from '../report/policy.ts';

/** The severities that a project sets, in the order in which they apply. */
export function levelsIn(config: ProjectConfig | undefined): Policy['levels'] {
  return Object.entries(config?.fields.rules ?? {});
}
