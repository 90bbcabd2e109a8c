import { asString, at } from '../../../../core/base/json.ts';
import { writeJson } from '../../../../core/base/json-write.ts';
import { msg } from '../../../../core/base/text.ts';
import { entriesOf } from '../../listed-items.ts';
import type { LintTarget } from '../../subject.ts';
import {
  type Check,
  eachKeyword,
  eachNode,
  eachSchema,
  type Fault,
  faultIf,
  faultsIn,
  INPUT,
  NO_TOOLS,
} from '../check.ts';
import { asCodexReads } from '../codex-schema.ts';
import { portabilityRule } from '../portability-rule.ts';
import type { ClientRefusal } from '../refusal.ts';
import { REFUSALS } from '../refusals.ts';

function cutAt(maxLength: number, text: string | undefined, pointer: string): Fault[] {
  const length = text?.length ?? 0;
  return faultIf(
    length > maxLength,
    msg`The text has ${length} characters and is cut at ${maxLength}.`,
    pointer,
  );
}

export const longDescription = portabilityRule({
  id: 'portability.long-description',
  title: msg`A description or the server's instructions get cut`,
  explanation: msg`The end of the text is dropped without notice.`,
  rewrite: msg`Shorten it, and put what matters most first.`,
  checks: [
    {
      refusal: REFUSALS.longDescription,
      find({ contract }) {
        const entries = entriesOf(contract, ['tools']);
        const { instructions } = contract;
        if (instructions) entries.push({ subject: 'server', item: { instructions } });
        if (entries.length === 0) return NO_TOOLS;
        return faultsIn(entries, (item) =>
          ['description', 'instructions'].flatMap((key) => cutAt(2048, asString(at(item, key)), `/${key}`)),
        );
      },
    },
    eachNode(REFUSALS.vsCodeGpt4Repair, INPUT, ({ schema }) =>
      cutAt(1024, asString(at(schema, 'description')), '/description'),
    ),
  ],
});

export const droppedConstraint = portabilityRule({
  id: 'portability.dropped-constraint',
  title: msg`A constraint is removed before the model sees it`,
  explanation: msg`For GPT-4 models, VS Code strips most constraint keywords from a schema.`,
  rewrite: msg`Repeat the constraint in the property's description.`,
  checks: [
    eachKeyword(REFUSALS.vsCodeGpt4Repair, [
      'minLength',
      'maxLength',
      'pattern',
      'format',
      'minimum',
      'maximum',
      'multipleOf',
      'minItems',
      'maxItems',
      'uniqueItems',
    ]),
  ],
});

const MAX_SCHEMA_BYTES = 5000;

export const largeSchema = portabilityRule({
  id: 'portability.large-schema',
  title: msg`An input schema is large enough to be trimmed`,
  explanation: msg`The client trims a large schema by removing its descriptions first, then its definitions, and then its deeper structure. Unused definitions and keywords that it drops, such as title, default and pattern, do not count.`,
  rewrite: msg`Shorten descriptions, or split the tool.`,
  checks: [
    eachSchema(REFUSALS.largeSchema, INPUT, (root) => {
      const bytes = Buffer.byteLength(writeJson(asCodexReads(root)));
      return faultIf(
        bytes > MAX_SCHEMA_BYTES,
        msg`What the client keeps of the input schema takes ${bytes} bytes, and the limit is ${MAX_SCHEMA_BYTES}.`,
      );
    }),
  ],
});

const countTools = ({ contract }: LintTarget): number => contract.tools?.items.length ?? 0;

/** The limit is on all servers together, so it is reported once, on the one with the most tools. */
function toolsWithin(refusal: ClientRefusal, maxTools: number): Check {
  return {
    refusal,
    find(target, { targets }) {
      const total = targets.reduce((sum, each) => sum + countTools(each), 0);
      if (total === 0) return NO_TOOLS;
      const [largest] = targets.toSorted((a, b) => countTools(b) - countTools(a));
      if (total <= maxTools || target !== largest) return [];
      return [{ subject: 'server', problem: msg`There are ${total} tools in all, more than ${maxTools}.` }];
    },
  };
}

export const toolCount = portabilityRule({
  id: 'portability.tool-count',
  title: msg`There are more tools than a client accepts`,
  explanation: msg`The limit covers all connected servers: 80 in Cursor (40 in older versions), 128 in VS Code and 512 in Gemini.`,
  rewrite: msg`Merge similar tools, or let users enable them in groups.`,
  checks: [
    toolsWithin(REFUSALS.cursorToolCount, 80),
    toolsWithin(REFUSALS.vsCodeToolCount, 128),
    toolsWithin(REFUSALS.geminiToolCount, 512),
  ],
});
