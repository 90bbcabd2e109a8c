import {
  ask,
  asked,
  askNew,
  client,
  close,
  declaring,
  fails,
  IO,
  legacy,
  modern,
  NO_SUCH,
  notice,
  request,
  server,
  tell,
  text,
  tool,
  wait,
} from './traffic.ts';

const TRACKED = client({ id: 1, method: 'tools/call', params: { name: 't', _meta: { progressToken: 'p' } } });
const DONE = server({ id: 1, result: text() });
const progress = (value, progressToken = 'p') => notice('progress', { progressToken, progress: value });

export const form = (properties = { a: { type: 'string' } }) => ({
  message: '?',
  requestedSchema: { type: 'object', properties },
});
export const BY_URL = { mode: 'url', message: '?', url: 'https://a.example', elicitationId: 'e' };
export const DEMAND = {
  resultType: 'input_required',
  inputRequests: { k: { method: 'elicitation/create', params: form() } },
  requestState: 's',
};
export const ANSWERS = { k: { action: 'decline' } };
export const callNew = (params, outcome, id) =>
  askNew('tools/call', { name: 't', ...declaring({ elicitation: {} }), ...params }, outcome, id);
const retried = (params, outcome) =>
  modern(
    {},
    callNew({}, DEMAND),
    callNew({ requestState: 's', inputResponses: ANSWERS, ...params }, outcome),
  );
const capable = (declares, ...events) => legacy({ declares }, events);

const TAG = { _meta: { [`${IO}subscriptionId`]: 1 } };
const LISTENING = request(1, 'subscriptions/listen', { notifications: { toolsListChanged: true } });
const acknowledged = (notifications = { toolsListChanged: true }) =>
  notice('subscriptions/acknowledged', { notifications, ...TAG });
const listening = (...events) => modern({}, LISTENING, events);

const TIME = '2026-01-01T00:00:00Z';
export const TASKS = { caps: { tasks: { list: {}, cancel: {}, requests: { tools: { call: {} } } } } };
export const task = (more) => ({
  taskId: 'k',
  status: 'working',
  createdAt: TIME,
  lastUpdatedAt: TIME,
  ttl: null,
  ...more,
});
export const started = (more) => ask('tools/call', { name: 't', task: {} }, { task: task(more) });
export const polled = (more) => ask('tasks/get', { taskId: 'k' }, task(more));
const EXTENSION = { extensions: { [`${IO}tasks`]: {} } };
const aboutTask = (method, outcome) =>
  modern(EXTENSION, askNew(method, { taskId: 'k', ...declaring(EXTENSION) }, outcome));

/** Progress, cancellation, input, subscriptions and tasks. */
export const INTERACTION_CASES = {
  'progress.token-known': (x) => legacy({}, TRACKED, progress(1, x('p', 'q'))),
  'progress.increases': (x) => legacy({}, TRACKED, progress(1), progress(x(2, 1))),
  'progress.stops': (x) => legacy({}, TRACKED, progress(1), DONE, x([], progress(2))),
  'cancel.unknown-ignored': (x) =>
    legacy({}, tell('cancelled', { requestId: 9 }), x([], server({ id: 9, ...fails(-32600) })), ask('ping')),
  'cancel.stops': (x) =>
    legacy({}, TRACKED, tell('cancelled', { requestId: 1 }), wait(2000), x([], DONE), close()),
  'cancel.server-scope': (x) =>
    legacy({}, TRACKED, server({ id: 2, method: 'ping' }), notice('cancelled', { requestId: x(2, 1) })),
  'mrtr.methods': (x) => modern({}, askNew(x('prompts/get', 'prompts/list'), {}, DEMAND)),
  'mrtr.not-empty': (x) => modern({}, callNew({}, x(DEMAND, { resultType: 'input_required' }))),
  'mrtr.request-kinds': (x) =>
    modern({}, callNew({}, { ...DEMAND, inputRequests: { k: { method: x('roots/list', 'ping') } } })),
  'mrtr.capability': (x) => modern({}, callNew(x({}, declaring({})), DEMAND)),
  'mrtr.asks-again': (x) => retried({ inputResponses: {} }, x(DEMAND, fails(-32603))),
  'mrtr.ignores-extra': (x) =>
    retried({ inputResponses: { ...ANSWERS, [NO_SUCH]: {} } }, x(text(), fails(-32602))),
  'mrtr.rejects-malformed': (x) => retried({ inputResponses: { k: 1 } }, x(DEMAND, text())),
  'mrtr.state-integrity': (x) => retried({ requestState: `s${NO_SUCH}` }, x(fails(-32602), text())),
  'elicit.mode-declared': (x) => capable({ elicitation: {} }, asked('elicitation/create', x(form(), BY_URL))),
  'elicit.flat-schema': (x) =>
    capable({}, asked('elicitation/create', form({ a: { type: x('integer', 'object') } }))),
  'elicit.no-secrets': (x) =>
    capable({}, asked('elicitation/create', form({ [x('city', 'password')]: { type: 'string' } }))),
  'elicit.url-shape': (x) =>
    capable({}, asked('elicitation/create', { ...BY_URL, elicitationId: x('e', undefined) })),
  'sampling.tools-declared': (x) =>
    capable({ sampling: x({ tools: {} }, {}) }, asked('sampling/createMessage', { tools: [] })),
  'sampling.tool-results': (x) =>
    capable(
      {},
      asked('sampling/createMessage', {
        messages: [
          { role: 'assistant', content: { type: 'tool_use', id: 'a' } },
          { role: 'user', content: [{ type: 'tool_result', toolUseId: x('a', 'b') }] },
        ],
      }),
    ),
  'listen.ack-first': (x) => listening(x(acknowledged(), []), notice('tools/list_changed', TAG)),
  'listen.ack-subset': (x) => listening(acknowledged(x({}, { promptsListChanged: true }))),
  'listen.tagged': (x) => listening(acknowledged(), notice('tools/list_changed', x(TAG, {}))),
  'listen.filter': (x) => listening(acknowledged(), notice(`${x('tools', 'prompts')}/list_changed`, TAG)),
  'listen.graceful-end': (x) =>
    listening(acknowledged(), x(server({ id: 1, result: TAG }), []), close({ by: 'server' })),
  'tasks.unknown-id': (x) => legacy(TASKS, ask('tasks/get', { taskId: NO_SUCH }, fails(x(-32602, -32603)))),
  'tasks.handle': (x) => legacy(TASKS, started({ createdAt: x(TIME, 'today') })),
  'tasks.final-stays': (x) =>
    legacy(TASKS, polled({ status: 'failed' }), polled({ status: x('failed', 'working') })),
  'tasks.mode': (x) =>
    legacy(
      TASKS,
      ask('tools/list', {}, { tools: [tool({ execution: { taskSupport: 'required' } })] }),
      ask('tools/call', { name: 't' }, x(fails(-32601), text())),
    ),
  'tasks.undeclared-ignored': (x) =>
    legacy({}, x(ask('tools/call', { name: 't', task: {} }, text()), started())),
  'tasks.result': (x) =>
    legacy(
      TASKS,
      ask('tasks/result', { taskId: 'k' }, { _meta: x({ [`${IO}related-task`]: { taskId: 'k' } }, {}) }),
    ),
  'tasks.cancel': (x) =>
    legacy(
      TASKS,
      started(),
      ask('tasks/cancel', { taskId: 'k' }, task({ status: x('cancelled', 'working') })),
    ),
  'tasks.list': (x) => legacy(TASKS, started(), ask('tasks/list', {}, { tasks: x([task()], []) }), polled()),
  'tasks.ext-opt-in': (x) =>
    modern(EXTENSION, callNew(declaring(x(EXTENSION, {})), task({ resultType: 'task' }))),
  'tasks.ext-undeclared': (x) =>
    modern(EXTENSION, askNew('tasks/get', { taskId: 'k' }, x(fails(-32021), task()))),
  'tasks.ext-payload': (x) =>
    aboutTask('tasks/get', task({ status: 'completed', result: x(text(), undefined) })),
  'tasks.ext-acks': (x) =>
    aboutTask('tasks/cancel', { ttlMs: undefined, cacheScope: undefined, ...x({}, task()) }),
};
