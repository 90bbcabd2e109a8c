import { attach, attachAll } from '../../../app/operations/attach.ts';
import { msg } from '../../../core/base/text.ts';
import type { Command } from '../context.ts';
import { applyEdits } from '../edit-all.ts';
import { applyEdit, EDIT_FLAGS, takeName } from '../edit-config.ts';

export const command: Command = {
  usage: 'NAME | --all',
  flags: EDIT_FLAGS,
  examples: [
    'attach github',
    'attach --all --client codex',
    'attach github --client cursor --dry-run',
    'attach claude-desktop:files --yes',
  ],
  async run(context) {
    const { name, client } = takeName(context);
    const options = { client, self: context.host.self };
    if (name !== undefined) return applyEdit(context, await attach(context.runtime, name, options));
    return applyEdits(
      context,
      await attachAll(context.runtime, options),
      (clients) =>
        msg`Restart ${clients} and use the servers. Then mcptap triage covers them all, and mcptap detach --all takes the taps out.`,
    );
  },
};
