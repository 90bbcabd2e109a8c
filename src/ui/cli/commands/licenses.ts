import { readBundledFile } from '../../../core/base/bundled-file.ts';
import { msg } from '../../../core/base/text.ts';
import type { Command } from '../context.ts';
import { SUCCESS } from '../exit-codes.ts';
import { toggle } from '../flag.ts';

const sbomFlag = toggle('--sbom', msg`list the bundled software as CycloneDX JSON instead, for audits`);

export const command: Command = {
  usage: '',
  flags: [sbomFlag],
  examples: ['licenses', 'licenses --sbom > mcptap.cdx.json'],
  survivesBadConfig: true,
  async run(context) {
    context.expectNoMore();
    const name = context.get(sbomFlag) ? 'mcptap.cdx.json' : 'THIRD-PARTY-LICENSES.txt';
    context.out.print(readBundledFile(name).toString().trimEnd());
    return SUCCESS;
  },
};
