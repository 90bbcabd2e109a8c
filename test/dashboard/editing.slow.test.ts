import { expect, test } from 'vitest';
import { describeInBrowser } from '../support/browser.ts';
import {
  dashboards,
  delayRequests,
  fill,
  pick,
  press,
  said,
  save,
  soon,
  submit,
  typedIn,
} from './support.ts';

describeInBrowser('editing on the dashboard', () => {
  const open = dashboards();

  test('a tool, a preset, a resource and a prompt made on the page reach a client', async () => {
    const { page, editor, connect } = await open([]);
    await press(page, 'Set up tools');
    await press(page, 'Add a tool');
    await fill(editor, 'Name', 'look/up');
    await fill(editor, 'Input schema', '{"type": "object",}');
    expect(await editor.locator('.problem').innerText()).toMatch(/^Line 1, column 19: .*an extra comma/);
    await fill(editor, 'Input schema', '[]');
    await submit(editor);
    await editor.locator('[name=input_schema][aria-invalid=true]').waitFor();
    await fill(editor, 'Input schema', '{"required": ["id"]}');
    await save(editor);

    await pick(page, /^Presets/);
    await press(page, 'Add a preset');
    await fill(editor, 'Tool', 'look/up');
    await fill(editor, 'Only when the arguments include', '{"id": 1}');
    await fill(editor, 'Answer', 'one');
    await save(editor);
    await pick(page, /^Resources/);
    await press(page, 'Add a resource');
    await fill(editor, 'URI', 'notes://a');
    await fill(editor, 'Text', 'a note');
    await save(editor);
    await pick(page, /^Prompts/);
    await press(page, 'Add a prompt');
    await fill(editor, 'Name', 'hi');
    await editor.getByLabel('Text, in which').fill('Hello.');
    await save(editor);
    await pick(page, 'Auto');
    await page.getByText('gets an error result at once').waitFor();

    const { client, call } = await connect(2);
    expect((await client.listTools()).tools).toMatchObject([
      { name: 'look/up', inputSchema: { required: ['id'] } },
    ]);
    expect((await call('look/up', { id: 1 })).content).toEqual(said('one'));
    expect((await call('look/up', { id: 2 })).isError).toBe(true);
    expect((await client.readResource({ uri: 'notes://a' })).contents[0].text).toBe('a note');
    expect((await client.getPrompt({ name: 'hi' })).messages[0].content.text).toBe('Hello.');
  });

  test('opening an item and saving it changes nothing, and a removal can be undone', async () => {
    const { page, editor, rawApi } = await open();
    const odd = {
      Tools: '[{"name":"a","description":"","input_schema":{"maximum":9007199254740993},"_meta":{"x":1.0}}]',
      Presets: `[{"tool":"a","text":"","is_error":true},
        {"tool":"b","text":"x\\r\\ny","structured_content":{"n":1e400},"match":{},"match_exactly":true},
        {"tool":"c","fault":"rpc_error","error":{"code":1,"message":"","data":[]},"delay_s":2},
        {"tool":"d","ask":{"method":"roots/list"},"content":[],"is_error":false,"progress":[{"progress":1}]}]`,
      Resources: '[{"uri_template":"x://{y}","blob":"AA=="}]',
    };
    for (const [tab, list] of Object.entries(odd)) {
      const before = await rawApi(tab.toLowerCase(), 'PUT', list);
      await pick(page, new RegExp(`^${tab}`));
      await page.locator('.item b', { hasText: /^(a|x:.*)$/ }).waitFor();
      for (const index of JSON.parse(list).keys()) {
        await press(
          page.locator('.table > li').nth(index),
          `Edit ${tab === 'Resources' ? 'x://{y}' : 'abcd'[index]}`,
        );
        await save(editor);
      }
      expect(await rawApi(tab.toLowerCase())).toBe(before);
    }
    const resources = await rawApi('resources');
    await press(page, 'Remove x://{y}');
    await page.getByText('There are no resources yet.').waitFor();
    await press(page, 'Undo');
    await soon(() => rawApi('resources')).toBe(resources);
  });

  test('a session gets its own name, mode, tools and presets, and is ended', async () => {
    const { page, editor, api, connect } = await open();
    const { client, call } = await connect();
    await call('get_weather', { city: 'Paris' });
    await pick(page, /test 1/);
    await press(page, 'Rename');
    await page.keyboard.type('my agent\n');
    await page.getByRole('heading', { name: 'my agent' }).waitFor();
    await pick(page, 'Auto');
    await soon(() => api('sessions')).toMatchObject([{ name: 'my agent', mode: 'auto' }]);

    await page.locator('.call summary').click();
    await press(page, 'Make a preset of it');
    await fill(editor, 'Answer', 'Sun.');
    await save(editor);
    expect((await call('get_weather', { city: 'Paris' })).content).toEqual(said('Sun.'));

    await pick(page, /^Tools/);
    await press(page, 'Edit all as JSON');
    await fill(editor, 'The whole list, as JSON', '[{"name": "mine"}]');
    await api(`sessions/${(await api('sessions'))[0].session_id}/tools`, 'PUT', [{ name: 'meanwhile' }]);
    await page.getByText('meanwhile').first().waitFor();
    await editor.getByRole('button', { name: 'Save' }).click();
    await page.getByText('The list has changed since you began').waitFor();
    expect((await client.listTools()).tools.map(({ name }) => name)).toEqual(['meanwhile']);
    await save(editor);
    expect((await client.listTools()).tools.map(({ name }) => name)).toEqual(['mine']);
    expect([(await api('tools')).length, (await api('presets')).length, await api('mode')]).toEqual([
      5,
      4,
      { mode: 'manual' },
    ]);
    await press(page, 'Use the default tools');
    await soon(async () => (await client.listTools()).tools.length).toBe(5);

    await press(page, 'End the session');
    await press(page, 'Really end it?');
    await page.getByText('0 connected').waitFor();
    expect(await api('sessions')).toEqual([]);
  });

  test('an editor overwrites nothing that it has not shown', async () => {
    const { page, editor, api } = await open([]);
    const descriptions = async () => (await api('tools')).map(({ description }) => description);
    await api('tools', 'PUT', [{ name: 'a', description: 'old' }]);
    await pick(page, /^Tools/);
    await press(page, 'Edit a');
    await fill(editor, 'Description', 'mine');
    // The change comes after the page has read the list, and before its own arrives.
    await page.route(
      '**/api/tools',
      async (route) => {
        if (route.request().method() === 'PUT')
          await api('tools', 'PUT', [{ name: 'a', description: 'theirs' }]);
        await route.continue();
      },
      { times: 2 },
    );
    await submit(editor);
    await editor.getByText('Nothing was saved.').waitFor();
    await soon(() => editor.locator('.conflict').innerText()).toMatch(
      /has changed since you began[\s\S]*theirs/,
    );
    expect(await descriptions()).toEqual(['theirs']);
    await press(editor, 'Edit that instead');
    expect(await typedIn(editor, 'Description')).toBe('theirs');

    await api('tools', 'PUT', []);
    await editor.getByText('It has been removed since you began.').waitFor();
    await submit(editor);
    await editor.getByRole('button', { name: 'Save anyway' }).waitFor();
    expect(await descriptions()).toEqual([]);

    const release = await delayRequests(page, '**/api/tools');
    await editor.getByLabel('Description').press('End');
    await page.keyboard.press('Control+Enter');
    await page.keyboard.type(' too');
    release();
    await page.getByText('Saved.', { exact: true }).waitFor();
    expect(await descriptions()).toEqual(['theirs']);
    await save(editor);
    expect(await descriptions()).toEqual(['theirs too']);
  });

  test('a session returns to the default mode, and once it has ended is shown as it was', async () => {
    const { page, api, connect } = await open();
    await connect();
    const path = `sessions/${(await api('sessions'))[0].session_id}`;
    await pick(page, /test 1/);
    await pick(page, 'Auto');
    await press(page, 'Use the default mode');
    await soon(() => api(path)).toMatchObject({ mode: 'manual', own_mode: null });
    await api('mode', 'PUT', { mode: 'auto' });
    await page.getByText('gets an error result at once').waitFor();

    await api(`${path}/tools`, 'PUT', [{ name: 'mine' }]);
    await api(`${path}/presets`, 'PUT', [{ tool: 'mine', text: 'kept' }]);
    await api(path, 'DELETE');
    await page.getByText('This session has ended.').waitFor();
    await pick(page, /^Tools/);
    expect(await page.locator('.item b').allInnerTexts()).toEqual(['mine']);
    await pick(page, /^Presets/);
    expect(await page.locator('.item p').allInnerTexts()).toEqual(['kept']);
    expect(await page.locator('.workspace button').allInnerTexts()).toEqual(['Copy all as JSON']);
  });

  test('lists can be pasted as MCP writes them', async () => {
    const { page, editor, api } = await open([]);
    const schema = { type: 'object', properties: { camelCase: {} } };
    const tools = [
      { name: 'a', inputSchema: schema, outputSchema: schema, execution: { taskSupport: 'forbidden' } },
    ];
    for (const [tab, pasted, expected] of [
      [
        'Tools',
        { jsonrpc: '2.0', id: 1, result: { tools } },
        { name: 'a', input_schema: schema, output_schema: schema },
      ],
      [
        'Resources',
        [{ uriTemplate: 'x://{y}', mimeType: 'a/b' }],
        { uri_template: 'x://{y}', mime_type: 'a/b' },
      ],
    ]) {
      await pick(page, new RegExp(`^${tab}`));
      await press(page, 'Edit all as JSON');
      await fill(editor, 'The whole list, as JSON', JSON.stringify(pasted));
      await save(editor);
      await page.getByText(tab === 'Tools' ? 'Saved, but without execution' : /^Saved\.$/).waitFor();
      expect(await api(tab.toLowerCase())).toEqual([expected]);
    }
  });
});
