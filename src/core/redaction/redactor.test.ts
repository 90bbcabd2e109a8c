import { createHash } from 'node:crypto';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Frame } from '../protocol/frame.ts';
import { EventRedactor } from './event-redactor.ts';
import { Redactor } from './redactor.ts';

const redactorWith = (options = {}) => new Redactor({ key: () => Buffer.alloc(32, 1), ...options });
const redactJson = (value, redactor = redactorWith()) =>
  redactor.frame(new Frame(JSON.stringify(value))).text;
const mixed = (length) => 'aB3dE6gH9jK2mN5pQ8sT1vW4yZ7'.repeat(9).slice(0, length);
const base64 = (text) => Buffer.from(text).toString('base64url');
const pemLine = (edge) => ['-----', edge, ' RSA PRIVATE', ' KEY-----'].join('');

const SHAPED = {
  github: ['ghp', mixed(36)].join('_'),
  anthropic: ['sk', 'ant', 'api03', mixed(60)].join('-'),
  openai: ['sk', 'proj', mixed(48)].join('-'),
  slack: ['xoxb', '1234567890', mixed(24)].join('-'),
  aws: ['AK', 'IA', mixed(16).toUpperCase()].join(''),
  google: ['AI', 'za', mixed(35)].join(''),
  stripe: ['sk', 'live', mixed(24)].join('_'),
  gitlab: ['glpat', mixed(20)].join('-'),
  npm: ['npm', mixed(36)].join('_'),
  jwt: [base64('{"alg":"HS256"}'), base64('{"sub":"1"}'), mixed(43)].join('.'),
  pem: [pemLine('BEGIN'), mixed(64), mixed(30), pemLine('END')].join('\n'),
};
const SECRET = ['made', 'up', '4711', 'value'].join('-');

describe('finds', () => {
  test('a secret in each copy of a long text, unless one stands in a schema', () => {
    const text = `${'A line.\n'.repeat(40)}password: "hunter2"\n`;
    const { content, structured, inputSchema } = JSON.parse(
      redactJson({ content: text, structured: text, inputSchema: { description: text } }),
    );
    expect(content).toMatch(/\npassword: "\[REDACTED:named:\w{8}\]"\n$/);
    expect([structured, inputSchema.description]).toEqual([content, text]);
  });

  test.each(Object.entries(SHAPED))('a %s secret by its shape, and nothing around it', (rule, secret) => {
    const hash = createHash('sha256').update(secret).digest('hex').slice(0, 8);
    expect(redactJson({ text: `é\n"${secret}", ok` })).toBe(
      JSON.stringify({ text: `é\n"[REDACTED:${rule}:${hash}]", ok` }),
    );
  });

  test.each([
    { a: [{ b: { password: SECRET } }] },
    { apiKey: SECRET },
    { 'X-API-Key': SECRET },
    { client_secret: SECRET },
    { PGPASSWORD: SECRET },
    { STRIPE_KEY: SECRET },
    { SECRET_KEY_BASE: SECRET },
    { token: SECRET },
    { authorization: `Bearer ${SECRET}` },
    { cookie: `theme=a; sid=${SECRET}` },
    { api_keys: [SECRET] },
    { secrets: { database: SECRET } },
    { token: { value: SECRET } },
    { value: SECRET, name: 'DB_PASSWORD' },
    { headers: [['Authorization', SECRET]] },
    { args: ['--token', SECRET] },
    { echo: SECRET, later: { password: SECRET } },
    { text: JSON.stringify({ inner: JSON.stringify({ password: SECRET }) }) },
    { text: `A=1\nAPI_TOKEN=${SECRET}\nB=2` },
    { text: `export DB_PASSWORD="${SECRET}"` },
    { text: `password: ${SECRET}` },
    { text: `config: { apiKey: '${SECRET}' }` },
    { text: `got {"password": "${SECRET}", "user` },
    { text: `got {\\"password\\":\\"${SECRET}\\"}` },
    { text: `run --api-key ${SECRET} --verbose` },
    { text: `run --password=${SECRET}` },
    { text: `curl -H 'Authorization: Bearer ${SECRET}'` },
    { text: `postgres://app:${SECRET}@db/main` },
    { text: `https://example.test/?a=1&access_token=${SECRET}&b=2` },
    { text: `https://example.test/?api_key=${SECRET}` },
    { text: `Basic ${Buffer.from(`app:${SECRET}`).toString('base64')} is ${SECRET}` },
  ])('the secret in %j', (value) => {
    const redacted = redactJson(value);
    expect(redacted).not.toContain(SECRET);
    expect(redacted).toMatch(/\[REDACTED:[a-z]+:[0-9a-f]{8}\]/);
    expect(redactJson(JSON.parse(redacted))).toBe(redacted);
  });

  test('a secret that is spelled with needless escapes', () => {
    const frame = new Frame(`{"p\\u0061ssw\\u006frd":"abc\\/def\\u0021ghi"}`);
    expect(redactorWith().frame(frame).text).toMatch(
      /^\{"p\\u0061ssw\\u006frd":"\[REDACTED:named:\w{8}\]"\}$/,
    );
  });

  test('a known value from then on, however it is encoded', () => {
    const redactor = redactorWith();
    const secret = 'p@ss "wörd"/42';
    redactor.learnFrom({ DB_PASSWORD: secret, PWD: '/home/somebody', SHORT_TOKEN: 'abc' });
    const placeholder = redactor.text(secret);
    expect(placeholder).toMatch(/^\[REDACTED:/);
    const echoes = [`(${secret})`, encodeURIComponent(secret), '/home/somebody abc'];
    expect(redactJson(echoes, redactor)).toBe(JSON.stringify([`(${placeholder})`, placeholder, echoes[2]]));
  });

  test('a private key that is printed line by line', () => {
    const events = new EventRedactor(redactorWith());
    const shown = [...SHAPED.pem.split('\n'), mixed(20)].map(
      (text) => events.redact({ t: 0, conn: 'a', kind: 'stderr', text }).text,
    );
    expect(shown.map((line) => line.startsWith('[REDACTED:pem:'))).toEqual([false, true, true, false, false]);
  });

  test('a secret among bytes that are not UTF-8, and keeps those bytes', () => {
    const frame = new Frame(Buffer.concat([Buffer.from([0xff]), Buffer.from(` token=${SECRET}`)]));
    expect(redactorWith().frame(frame).bytes.toString('latin1')).toMatch(/^\xff token=\[REDACTED:/);
  });

  test("a user's own names and patterns", () => {
    const redactor = redactorWith({ names: ['PIN'], rules: [{ name: 'ticket', pattern: /T-(\d{6})/g }] });
    expect(redactJson({ pin: '1234', text: 'see T-123456' }, redactor)).toMatch(
      /^\{"pin":"\[REDACTED:named:\w+\]","text":"see T-\[REDACTED:ticket:\w+\]"\}$/,
    );
  });
});

describe('leaves alone', () => {
  const schema = {
    type: 'object',
    properties: { password: { type: 'string', description: 'password: the secret1', default: 'changeme' } },
    required: ['password', 'user1name'],
  };
  test.each([
    {
      result: {
        tools: [
          {
            name: 'login',
            description: 'Args:\n api_key: str\nUse postgres://user:password@host',
            inputSchema: schema,
          },
        ],
      },
    },
    { params: { requestedSchema: schema } },
    { text: JSON.stringify(schema.required) },
    {
      max_tokens: 100,
      maxTokens: '100',
      tokenCount: '12345678',
      password: 12345678,
      tokens: ['hello world'],
    },
    {
      author: 'Somebody Famous',
      authority: 'login.example.test',
      keyword: 'something',
      key: 'user:12345678',
    },
    { nextPageToken: mixed(30), progressToken: mixed(12), nextCursor: SHAPED.jwt, page_token: mixed(30) },
    {
      sortKey: 'created_at',
      token_type: 'Bearer',
      token_url: 'https://example.test/token',
      has_password: 'perhaps1',
    },
    { password: '', token: `\${TOKEN}`, secret: '****', apiKey: '<your key>' },
    { text: 'Bearer authentication is used. Basic information follows. Invalid token: expired' },
    { text: 'const token = getToken();\npassword: string;\nkey = process.env.API_KEY' },
    { text: 'task-management-for-the-whole-team and sk-learn, on http://localhost:8080/a@b' },
  ])('%j', (value) => {
    expect(redactJson(value)).toBe(JSON.stringify(value));
  });

  test('the word that a weak password is, where it is a name', () => {
    const redactor = redactorWith();
    redactor.learnFrom({ DB_PASSWORD: 'password' });
    const listing = { result: { tools: [{ name: 'reset_password', inputSchema: schema }] } };
    expect(redactJson(listing, redactor)).toBe(JSON.stringify(listing));
  });

  test('every digit and space of the rest of the frame', () => {
    const [before, after] = ['{ "id": 9007199254740993, "n" : 1.50, "token": "', '" }'];
    const redacted = redactorWith().frame(new Frame(before + SECRET + after)).text;
    expect(redacted.replace(/\[REDACTED.*\]/, '')).toBe(before + after);
  });
});

test("a short secret's hash depends on a key that is not in the recording", () => {
  const [mine, again, theirs] = [1, 1, 2].map((fill) =>
    redactJson({ password: 'hunter2' }, redactorWith({ key: () => Buffer.alloc(32, fill) })),
  );
  expect(again).toBe(mine);
  expect(theirs).not.toBe(mine);
  expect(mine).not.toContain(createHash('sha256').update('hunter2').digest('hex').slice(0, 8));
});

test('finds a secret under nesting 100,000 deep', () => {
  const text = `${'{"a":'.repeat(100_000)}{"password":"${SECRET}"}${'}'.repeat(100_000)}`;
  expect(redactorWith().frame(new Frame(text)).text).toContain('{"password":"[REDACTED:');
});

describe('in files and commands', () => {
  test.each([
    `env:\n  - name: DB_PASSWORD\n    value: ${SECRET}\n`,
    `<db><password>${SECRET}</password></db>`,
    `<add key="ApiKey" value="${SECRET}"/>`,
    `password: |\n  ${SECRET}\n`,
    `curl -u bob:${SECRET} https://h.test`,
    `api_key: str = "${SECRET}"`,
    `**Password:** ${SECRET}`,
    `| password | ${SECRET} |`,
    `CREATE USER a PASSWORD '${SECRET}';`,
    `machine h login bob password ${SECRET}`,
    JSON.stringify({ ParameterKey: 'DBPassword', ParameterValue: SECRET, code_verifier: `${SECRET}2` }),
  ])('finds %j', (text) => {
    const masked = JSON.parse(redactJson({ text })).text;
    expect(masked.replace(/\[REDACTED:[^\]]+\]/g, SECRET)).toBe(text.replace(`${SECRET}2`, SECRET));
    expect(masked).not.toContain(SECRET);
  });

  test.each([
    '| password | The password |',
    '| token | string |',
    '**Token:** required',
    '<author>Ada 1815</author>',
    '/?key=PROJ-1234',
  ])('leaves %j', (text) =>
    expect(redactJson({ text, token: 'USDC' })).toBe(JSON.stringify({ text, token: 'USDC' })),
  );

  test("a user's name counts in every form that ours do", () => {
    const forms = [
      { pin: 'a1' },
      { text: 'pin=b2' },
      { text: 'out: {"pin":"c3"}' },
      { name: 'pin', value: 'd4' },
      ['--pin', 'e5'],
    ];
    for (const form of forms)
      expect(redactorWith({ names: ['PIN'] }).text(JSON.stringify(form))).toContain('[REDACTED:');
  });

  test('a generated credential is masked in a listing and in the path of a URL, and an enum keeps its members', () => {
    const generated = ['Zq9x', 'K2mV', '7pLd', '4RtY', 'b8Nc', '3WeA'].join('');
    const listing = (tool) => JSON.stringify({ result: { tools: [tool] } });
    for (const tool of [
      { description: `Send Authorization: Bearer ${generated}` },
      { description: `See https://h.test/?api_key=${generated}` },
      { inputSchema: { properties: { api_key: { default: generated } } } },
    ])
      expect(redactorWith().text(listing(tool))).not.toContain(generated);
    const redactor = redactorWith();
    expect(redactor.url(`https://h.test/s/${generated}/mcp`)).toMatch(
      /^https:..h.test.s.\[REDACTED:url:\w+\].mcp$/,
    );
    redactor.learnFrom({ DB_PASSWORD: 'admin-2024', SIGNING_SECRET: `${SECRET}\nsecond-line-1` });
    const choices = listing({ inputSchema: { enum: ['admin-2024'] } });
    expect([redactor.text(choices), redactor.text('second-line-1')]).toEqual([
      choices,
      expect.stringContaining('[REDACTED:'),
    ]);
  });
});

describe('withholds', () => {
  test('a frame whose scan would not be linear', () => {
    const redactor = redactorWith();
    redactor.learn(`${'a-1a'.repeat(1250)}b`);
    const event = {
      t: 1,
      conn: 'a',
      kind: 'frame',
      from: 'server',
      frame: new Frame(`"${'a-1a'.repeat(12_500)}"`),
    };
    expect(new EventRedactor(redactor).redact(event)).toEqual({
      t: 1,
      conn: 'a',
      kind: 'gap',
      reason: 'withheld',
      from: 'server',
      bytes: 50_002,
    });
  });

  test("a frame on which a user's pattern runs away", () => {
    const redactor = redactorWith({ rules: [{ name: 'slow', pattern: /(a+)+b/g }] });
    expect(redactor.frame(new Frame(`"${'a'.repeat(60)}"`))).toBeUndefined();
  });

  test('a secret in UTF-16, which cannot be masked in place', () => {
    expect(redactorWith().frame(new Frame(Buffer.from(`token=${SECRET}`, 'utf16le')))).toBeUndefined();
  });
});

describe('on any input', () => {
  const piece = fc.oneof(
    fc.string({ unit: 'binary', maxLength: 4 }),
    fc.constantFrom(
      'password',
      'token',
      '=',
      ': ',
      '"',
      '\\',
      '\n',
      ' ',
      'Bearer ',
      '://u:',
      '@',
      '--',
      '\ud800',
      SECRET,
      ...Object.values(SHAPED),
    ),
  );
  const text = fc.array(piece, { maxLength: 8 }).map((pieces) => pieces.join(''));
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      text,
      fc.double({ noNaN: true, noDefaultInfinity: true }),
      fc.array(tie('value'), { maxLength: 3 }),
      fc.dictionary(text, tie('value'), { maxKeys: 3 }),
      tie('value').map((inner) => JSON.stringify(inner)),
    ),
  }));

  test('valid JSON stays valid, and loses its tokens', () => {
    fc.assert(
      fc.property(value, (json) => {
        const redacted = redactJson(json);
        expect(() => JSON.parse(redacted)).not.toThrow();
        expect(redacted).not.toContain(SHAPED.github);
      }),
      { numRuns: 1000 },
    );
  });

  test('it never throws', () => {
    fc.assert(
      fc.property(fc.uint8Array(), text, (bytes, words) => {
        expect(() =>
          redactorWith().frame(new Frame(Buffer.concat([bytes, Buffer.from(words)]))),
        ).not.toThrow();
      }),
    );
  });
});

describe('a known secret is masked in any escaping', () => {
  const hex = (text, signs, spell) =>
    text.replace(signs, (sign) => spell(sign.charCodeAt(0).toString(16).padStart(2, '0')));
  const inJson = (text) => JSON.stringify(text).slice(1, -1);
  const secrets = ['kRt7!@Hb/R+A=&<x', 'two words+one', 'q"uo\\te\'d-4711', 'pässwörd "1"'];
  test.each(
    Object.entries({
      form: (text) => new URLSearchParams({ p: text }).toString().slice(2),
      'URL with slashes kept': (text) => encodeURIComponent(text).replaceAll('%2F', '/'),
      'URL in lower case': (text) => encodeURIComponent(text).replace(/%../g, (each) => each.toLowerCase()),
      'URL twice': (text) => encodeURIComponent(encodeURIComponent(text)),
      'JSON with slashes escaped': (text) => inJson(text).replaceAll('/', '\\/'),
      'JSON in ASCII': (text) => hex(inJson(text), /[<>&\x80-\xff]/g, (code) => `\\u00${code}`),
      'JSON twice': (text) => inJson(inJson(text)),
      HTML: (text) =>
        hex(text.replaceAll('&', '&amp;').replaceAll('<', '&lt;'), /["'/]/g, (code) => `&#x${code};`),
    }),
  )('%s', (_, encode) => {
    for (const secret of secrets) {
      const redactor = redactorWith();
      const placeholder = JSON.parse(redactJson({ password: secret }, redactor)).password;
      const echo = (value) => ({ text: `a%20b\\n 400: ${value} and ${value}%21` });
      expect(JSON.parse(redactJson(echo(encode(secret)), redactor)), secret).toEqual(echo(placeholder));
    }
  });
});

test('further names and places give a secret away, and their near misses do not', () => {
  const names = ['githubPat', 'azurePAT', 'GH_PAT_2', 'GH_PAT2', 'x-rapidapi-key', 'X-Mcp-Key'];
  const texts = [
    `/cb?code=${mixed(20)}`,
    `/maps?key=${mixed(20)}`,
    `/b?sv=1&sig=${mixed(20)}`,
    `code=${mixed(20)}&state=1`,
    `curl -u me:${mixed(20)} host/x`,
  ];
  for (const value of [...names.map((name) => ({ [name]: mixed(20) })), ...texts.map((text) => ({ text }))])
    expect(redactJson(value)).not.toContain(mixed(20));
  const plain = {
    globPat: mixed(20),
    compat: mixed(21),
    'x-idempotency-key': mixed(22),
    text: `exit code=${mixed(23)}`,
  };
  expect(redactJson(plain)).toBe(JSON.stringify(plain));
});

test('the id and the name of an SSE event are redacted', () => {
  const [events, secret] = [new EventRedactor(redactorWith()), SHAPED.github];
  const shown = [
    { kind: 'frame', from: 'server', frame: new Frame('{}'), eventId: secret },
    { kind: 'http', phase: 'sse', id: secret, event: secret },
  ].map((event) => JSON.stringify(events.redact(event)));
  expect(shown.map((text) => [text.includes(secret), text.split('[REDACTED:').length - 1])).toEqual([
    [false, 1],
    [false, 2],
  ]);
});
