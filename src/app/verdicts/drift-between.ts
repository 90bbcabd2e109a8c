import type { Contract } from '../../core/contract/contract.ts';
import type { Finding } from '../../core/report/report.ts';
import type { Runtime } from '../runtime.ts';
import { judge } from './judge.ts';
import { worstFirst } from './verdict.ts';

/** As `diff` would judge it, with the project's levels and suppressions. Most runs never load that. */
export async function driftBetween(runtime: Runtime, before: Contract, after: Contract): Promise<Finding[]> {
  const { driftReport } = await import('./drift-report.ts');
  const report = await driftReport({ contract: before }, { contract: after }, undefined);
  return worstFirst(await judge(runtime, 'diff', {}, async () => ({ target: '', report })));
}
