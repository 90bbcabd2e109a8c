import { asString, at } from '../../../../core/base/json.ts';
import { msg, shorten, type Text } from '../../../../core/base/text.ts';
import type { LintTarget } from '../../subject.ts';
import { type Check, eachNode, eachTool, type Fault, faultIf, INPUT } from '../check.ts';
import { portabilityRule } from '../portability-rule.ts';
import type { ClientRefusal } from '../refusal.ts';
import { REFUSALS } from '../refusals.ts';
import type { SchemaNode } from '../schema-nodes.ts';

const PROPERTY_KEY = /^[a-zA-Z0-9_.-]{1,64}$/;

function namesLike(refusal: ClientRefusal, allowed: RegExp): Check {
  return eachTool(refusal, (tool) =>
    faultIf(
      !allowed.test(asString(at(tool, 'name')) ?? ''),
      msg`The tool's name does not match ${allowed.source}.`,
      '/name',
    ),
  );
}

/** Gemini CLI replaces the characters that its API refuses, and cuts the middle out of a long name. */
function repairedByGeminiCli(server: string, tool: string): string {
  const name = `mcp_${server.replace(/^mcp_/, '')}_${tool}`.replace(/[^\w.:-]/g, '_');
  return name.length > 63 ? `${name.slice(0, 30)}...${name.slice(-30)}` : name;
}

const repairedNamesDiffer: Check = {
  refusal: REFUSALS.geminiCliRepairedName,
  find(target, subject) {
    const firstNames = new Map<string, string>();
    const check = eachTool(REFUSALS.geminiCliRepairedName, (tool) => {
      const name = asString(at(tool, 'name')) ?? '';
      const repaired = repairedByGeminiCli(serverName(target) ?? '', name);
      const first = firstNames.get(repaired) ?? name;
      firstNames.set(repaired, first);
      const problem = msg`The client changes both this name and ${shorten(first, 200)} into ${repaired}.`;
      return faultIf(first !== name, problem, '/name');
    });
    return check.find(target, subject);
  },
};

export const toolName = portabilityRule({
  id: 'portability.tool-name',
  title: msg`A tool's name is too long or has characters that model APIs refuse`,
  explanation: msg`MCP allows dots and 128 characters, but model APIs are stricter.`,
  rewrite: msg`Start with a letter, and use at most 64 letters, digits, underscores and hyphens.`,
  checks: [
    namesLike(REFUSALS.anthropicToolName, /^[a-zA-Z0-9_-]{1,128}$/),
    namesLike(REFUSALS.claudeDesktopToolName, /^[a-zA-Z0-9_-]{1,64}$/),
    namesLike(REFUSALS.openAiToolName, /^[a-zA-Z0-9_-]{1,64}$/),
    namesLike(REFUSALS.geminiToolName, /^[a-zA-Z_][a-zA-Z0-9_.:-]{0,127}$/),
    repairedNamesDiffer,
  ],
});

/**
 * Clients use the name in their config, which is known only for an `@name` target. Otherwise the server's own name
 * is the best guess.
 */
function serverName({ name, contract }: LintTarget): string | undefined {
  return name.startsWith('@') ? name.slice(1) : asString(at(contract.server, 'name'));
}

function qualifiedWithin(
  refusal: ClientRefusal,
  maxLength: number,
  qualify: (server: string, tool: string) => string,
): Check {
  const problem = (name: string): Text =>
    msg`With the server's name it becomes ${shorten(name, 200)}, which is longer than ${maxLength} characters.`;
  const check = eachTool(refusal, (tool, target) => {
    const name = qualify(serverName(target) ?? '', asString(at(tool, 'name')) ?? '');
    return faultIf(name.length > maxLength, problem(name), '/name');
  });
  return {
    refusal,
    find: (target, subject) =>
      serverName(target) === undefined
        ? { skipped: msg`The server's name is unknown.` }
        : check.find(target, subject),
  };
}

export const qualifiedName = portabilityRule({
  id: 'portability.qualified-name',
  title: msg`The server's and the tool's name are too long together`,
  explanation: msg`Clients put the server's name before each tool's name, and limit the total.`,
  rewrite: msg`Shorten the tool's name, or give the server a shorter name in the client's config.`,
  checks: [
    qualifiedWithin(REFUSALS.claudeCodeQualifiedName, 64, (server, tool) => `mcp__${server}__${tool}`),
    // The separator is counted because one report trips at exactly 60 without it.
    qualifiedWithin(REFUSALS.cursorQualifiedName, 60, (server, tool) => `${server}:${tool}`),
  ],
});

function badPropertyName({ property }: SchemaNode): Fault[] {
  if (property === undefined || PROPERTY_KEY.test(property)) return [];
  return [
    { problem: msg`The property name ${shorten(property, 200)} does not match ${PROPERTY_KEY.source}.` },
  ];
}

export const propertyName = portabilityRule({
  id: 'portability.property-name',
  title: msg`An argument's name has characters that the Anthropic API refuses`,
  explanation: msg`Names taken from OpenAPI, such as "filter[id]" or "$top", are the usual cause. Nested names are a warning, since one report says that only the top level is checked.`,
  rewrite: msg`Rename the property, and map it back in the handler.`,
  checks: [
    eachNode(REFUSALS.propertyKey, INPUT, (node) => (node.parent?.parent ? [] : badPropertyName(node))),
    eachNode(REFUSALS.nestedPropertyKey, INPUT, (node) => (node.parent?.parent ? badPropertyName(node) : [])),
  ],
});
