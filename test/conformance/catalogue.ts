// The named tools, resources and prompts that the official runner expects of a server.
import { setTimeout as sleep } from 'node:timers/promises';

const PNG = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg==';
const WAV = Buffer.from(
  'RIFF\x24\0\0\0WAVEfmt \x10\0\0\0\x01\0\x01\0\x40\x1f\0\0\x40\x1f\0\0\x01\0\x08\0data\0\0\0\0',
  'latin1',
);

const text = (value) => ({ type: 'text', text: value });
const image = { type: 'image', data: PNG, mimeType: 'image/png' };
const embedded = (uri) => ({
  type: 'resource',
  resource: { uri, mimeType: 'text/plain', text: 'Embedded.' },
});
const result = (...content) => ({ content });
const said = (...blocks) => ({ messages: blocks.map((content) => ({ role: 'user', content })) });

const form = (properties, message = 'Please fill this in.') => ({
  method: 'elicitation/create',
  params: { message, requestedSchema: { type: 'object', properties } },
});
const field = (name, type = 'string') => form({ [name]: { type } });
const sample = (prompt) => ({
  method: 'sampling/createMessage',
  params: { messages: [{ role: 'user', content: text(prompt) }], maxTokens: 100 },
});
const roots = { method: 'roots/list', params: {} };
const options = (...values) => values.map((value) => ({ const: value, title: value.toUpperCase() }));

/** Asks round by round, and repeats the last answers. */
const asking =
  (...rounds) =>
  async (args, dialogue) => {
    let answers = {};
    for (const round of rounds)
      answers &&= await dialogue.ask(typeof round === 'function' ? round(args, dialogue) : round);
    return answers && result(text(`state-ok: ${JSON.stringify(answers)}`));
  };

const inSteps = (step) => async (_args, dialogue) => {
  for (const index of [0, 1, 2]) {
    step(dialogue, index);
    await sleep(50);
  }
  return result(text('Done.'));
};
const logs = inSteps((dialogue, index) => dialogue.log({ level: 'info', data: `Step ${index}` }));

export function catalogue(announce) {
  const changing = (list) => () => {
    announce({ list });
    return result(text('Changed.'));
  };
  const tools = {
    simple_text: () => result(text('Some text.')),
    image_content: () => result(image),
    audio_content: () => result({ type: 'audio', data: WAV.toString('base64'), mimeType: 'audio/wav' }),
    embedded_resource: () => result(embedded('test://embedded-resource')),
    multiple_content_types: () =>
      result(text('Three kinds.'), image, embedded('test://mixed-content-resource')),
    error_handling: () => ({ ...result(text('It fails.')), isError: true }),
    tool_with_logging: logs,
    logging_tool: logs,
    tool_with_progress: inSteps((dialogue, index) => dialogue.progress({ progress: index * 50, total: 100 })),
    sampling: asking(({ prompt }) => ({ reply: sample(prompt) })),
    missing_capability: asking({ reply: sample('Anything.') }),
    elicitation: asking(({ message }) => ({
      user: form({ username: { type: 'string' }, email: { type: 'string' } }, message),
    })),
    streaming_elicitation: asking({ user: field('name') }),
    elicitation_sep1034_defaults: asking({
      user: form({
        name: { type: 'string', default: 'John Doe' },
        age: { type: 'integer', default: 30 },
        score: { type: 'number', default: 95.5 },
        status: { type: 'string', enum: ['active', 'inactive', 'pending'], default: 'active' },
        verified: { type: 'boolean', default: true },
      }),
    }),
    elicitation_sep1330_enums: asking({
      user: form({
        untitledSingle: { type: 'string', enum: ['option1', 'option2', 'option3'] },
        titledSingle: { type: 'string', oneOf: options('value1', 'value2', 'value3') },
        legacyEnum: { type: 'string', enum: ['opt1', 'opt2', 'opt3'], enumNames: ['One', 'Two', 'Three'] },
        untitledMulti: { type: 'array', items: { type: 'string', enum: ['option1', 'option2', 'option3'] } },
        titledMulti: { type: 'array', items: { anyOf: options('value1', 'value2', 'value3') } },
      }),
    }),
    input_required_result_elicitation: asking({ user_name: field('name') }),
    input_required_result_sampling: asking({ capital_question: sample('Name a capital.') }),
    input_required_result_list_roots: asking({ client_roots: roots }),
    input_required_result_request_state: asking({ confirm: field('ok', 'boolean') }),
    input_required_result_tampered_state: asking({ confirm: field('ok', 'boolean') }),
    input_required_result_multiple_inputs: asking({
      user_name: field('name'),
      greeting: sample('Greet.'),
      client_roots: roots,
    }),
    input_required_result_multi_round: asking({ step1: field('name') }, { step2: field('color') }),
    input_required_result_capabilities: asking((_args, { call }) =>
      call.clientCapabilities.elicitation ? { user: field('name') } : { reply: sample('Anything.') },
    ),
    trigger_tool_change: changing('tools'),
    trigger_prompt_change: changing('prompts'),
  };
  const prompts = {
    simple_prompt: [[], () => said(text('A simple prompt.'))],
    prompt_with_arguments: [
      ['arg1', 'arg2'],
      ({ arg1, arg2 }) => said(text(`arg1='${arg1}', arg2='${arg2}'`)),
    ],
    prompt_with_embedded_resource: [
      ['resourceUri'],
      ({ resourceUri }) => said(embedded(resourceUri), text('Read it.')),
    ],
    prompt_with_image: [[], () => said(image, text('Look at it.'))],
    input_required_result_prompt: [
      [],
      async (_args, dialogue) =>
        (await dialogue.ask({ user_context: field('context') })) && said(text('With context.')),
    ],
  };
  const named = (name) => ({ name: `test_${name}`, description: name.replaceAll('_', ' ') });
  const resource = (uri, content) => ({
    listed: { ...named(uri), uri },
    use: () => ({ contents: [{ uri, ...content }] }),
  });
  return {
    tools: Object.entries(tools).map(([name, use]) => ({
      listed: { ...named(name), inputSchema: { type: 'object' } },
      use,
    })),
    prompts: Object.entries(prompts).map(([name, [names, use]]) => ({
      listed: { ...named(name), arguments: names.map((each) => ({ name: each, required: true })) },
      use,
    })),
    resources: [
      resource('test://static-text', { mimeType: 'text/plain', text: 'Some text.' }),
      resource('test://watched-resource', { mimeType: 'text/plain', text: 'Watched.' }),
      resource('test://static-binary', { mimeType: 'image/png', blob: PNG }),
    ],
    resourceTemplates: [
      {
        listed: { ...named('template'), uriTemplate: 'test://template/{id}/data' },
        use: ({ id }) => ({
          contents: [
            { uri: `test://template/${id}/data`, mimeType: 'application/json', text: JSON.stringify({ id }) },
          ],
        }),
      },
    ],
  };
}
