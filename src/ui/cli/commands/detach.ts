import { detach, detachAll } from '../../../app/operations/detach.ts';
import { msg } from '../../../core/base/text.ts';
import type { Command } from '../context.ts';
import { applyEdits } from '../edit-all.ts';
import { applyEdit, EDIT_FLAGS, takeName } from '../edit-config.ts';

export const command: Command = {
  usage: 'NAME | --all',
  flags: EDIT_FLAGS,
  survivesBadConfig: true,
  examples: ['detach github', 'detach --all', 'detach github --client cursor --yes'],
  async run(context) {
    const { name, client } = takeName(context);
    if (name !== undefined) return applyEdit(context, await detach(context.runtime, name, { client }));
    return applyEdits(
      context,
      await detachAll(context.runtime, { client }),
      (clients) => msg`Restart ${clients} to run the servers without their taps.`,
    );
  },
};
