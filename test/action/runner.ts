import { readFileSync, writeFileSync } from 'node:fs';
import { parse } from 'yaml';
import { fromRoot } from '../support/cli.ts';

export const ACTION = parse(readFileSync(fromRoot('action.yml'), 'utf8'));
export const TOKEN = ['made', 'up', 'job', 'token', '4711'].join('-');

/** The few forms of expression that action.yml uses. */
function evaluate(expression, contexts) {
  const [, path, operator, literal] = /^([\w.-]+)(?: (==|!=|\|\|) '(.*)')?$/.exec(expression);
  const value = path.split('.').reduce((object, key) => object?.[key], contexts) ?? '';
  if (operator === '||') return value || literal;
  return operator ? (value === literal) === (operator === '==') : value;
}

/**
 * Runs the `run:` steps of action.yml as GitHub's runner does.
 * The build step replaces dist/, so it runs only in an `actionPath` of the test's own.
 */
export async function runAction(
  box,
  given,
  { api, event = { pull_request: { number: 7 } }, env, actionPath } = {},
) {
  const contexts = { github: { action_path: actionPath ?? fromRoot('.'), token: TOKEN }, steps: {} };
  const expand = (text) => text.replace(/\$\{\{ (.+?) \}\}/g, (_, inner) => evaluate(inner, contexts));
  const expandAll = (object = {}, pick = (value) => value) =>
    Object.fromEntries(Object.entries(object).map(([name, value]) => [name, expand(pick(value))]));
  contexts.inputs = { ...expandAll(ACTION.inputs, (input) => input.default ?? ''), ...given };
  writeFileSync(box.path('event.json'), JSON.stringify(event));
  writeFileSync(box.path('summary.md'), '');
  let [code, log] = [0, ''];
  for (const step of ACTION.runs.steps) {
    const isWanted = step.run && (actionPath || step.name !== 'Build mcptap');
    if (code !== 0 || !isWanted || (step.if && !evaluate(step.if, contexts))) continue;
    writeFileSync(box.path('output'), '');
    writeFileSync(box.path('step.sh'), expand(step.run));
    const ended = await box
      .launch([step.shell, '--noprofile', '--norc', '-eo', 'pipefail', box.path('step.sh')], {
        cwd: step['working-directory'] && expand(step['working-directory']),
        env: {
          GITHUB_API_URL: api.url,
          GITHUB_REPOSITORY: 'acme/server',
          GITHUB_EVENT_PATH: box.path('event.json'),
          GITHUB_OUTPUT: box.path('output'),
          GITHUB_ENV: box.path('env'),
          GITHUB_STEP_SUMMARY: box.path('summary.md'),
          RUNNER_TEMP: box.folder,
          ...env,
          ...expandAll(step.env),
        },
      })
      .end();
    [code, log] = [ended.code, log + ended.stdout + ended.stderr];
    const outputs = [...box.read('output').matchAll(/^([\w-]+)<<(.+)\n([\s\S]*?)\n\2$/gm)];
    contexts.steps[step.id] = {
      outputs: Object.fromEntries(outputs.map(([, name, , value]) => [name, value])),
    };
  }
  return {
    code,
    log,
    commands: log.split(/[\r\n]/).filter((line) => /^\s*::|##\[/.test(line)),
    summary: box.read('summary.md'),
    outputs: expandAll(ACTION.outputs, (output) => output.value),
  };
}
