// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the texts are source code.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { SECRET_FORMS, secretMaker, seededRandom } from '../../../test/support/secret-forms.ts';
import { vendorSamples } from '../../../test/support/vendor-samples.ts';
import { Frame } from '../protocol/frame.ts';
import { Redactor } from './redactor.ts';
import { VENDOR_TOKENS } from './vendor-tokens.ts';

const redactorWith = (options = {}) => new Redactor({ key: () => Buffer.alloc(32, 1), ...options });
const hidden = (text) => text.replace(/\[REDACTED:[^\]]+\]/g, '§');
/** As it crosses the wire in a tool's result. */
const through = (redactor, value) =>
  JSON.parse(redactor.frame(new Frame(JSON.stringify({ result: { content: [value] } }))).text).result
    .content[0];
const masked = (text, redactor = redactorWith()) => hidden(through(redactor, { text }).text);
const X = ['Zq9x', 'K2mV', '7pLd', '4RtY', 'b8Nc', '3WeA'].join('');

const INNOCENT = [
  '"tough-cookie": "^6.0.2"',
  '{"dependencies": {"tough-cookie": "^6.0.2", "generate-password": "1.7.1"}}',
  '(cookie: string) => Cookie',
  '?token=${wsToken}',
  'password: str | None = None',
  'Client(token=access_token)',
  "console.error('Failed to parse cookie:', error);",
  '_ENABLED_KEY = "_enabled"',
  '--- PASS: TestLogin2',
  'secrets: inherit',
  'if (typeof token == "function")',
  "if (typeof password === 'symbol') return",
  'function add(a,b){} // functionality',
  "const url = 'password=' + encodeURIComponent(password) + '&next=1';",
  "type: isHidden ? 'password' : 'plain'",
  'connect({\n  user,\n  password: input\n})',
  '    password=user_password,',
  '  password: z.string().min(8),',
  '    pwd = os.getcwd()',
  'let{publicKey:t,privateKey:n}=await k.generate(e);a.password=e,t.a=n(r)',
  'STORAGE_KEY = "app-settings-v2"',
  'const ACCESS_TOKEN = "access_token";',
  "TOKEN_PATTERN = r'[A-Za-z0-9_]+'",
  '{"password": "Password", "secret": "Geheimnis", "token": "Jeton"}',
  'API_KEY=your-api-key-here\nDB_PASSWORD=\nTOKEN=<token>\nSECRET=${SECRET:?required}',
  'token: ${{ secrets.GITHUB_TOKEN }}',
  'postgres://user:password@localhost/app',
  'secretKeyRef:\n  name: db-credentials\n  key: password',
  'kind: ConfigMap\ndata:\n  mode: fast-2\n---\nkind: Secret\nmetadata:\n  name: db-2',
  'arn:aws:secretsmanager:us-west-2:123456789012:secret:prod-db-1a2b3c',
  `const BEGIN = '${['-----BEGIN', 'PRIVATE KEY-----'].join(' ')}'; return isEncryptedPrivateKeyInformation(text);`,
  '?code=US-NY-10001',
  `cache_key=${X}\nsortKey: "${X}"\npublic key: ${X}\ntoken_id=${X}`,
  `Invalid token, request_id=${X}`,
  `"js-tokens": { "integrity": "sha512-${X}${X}==" }`,
  'Authorization: required for all routes',
  'def f(a,\n      password=None):',
  'foo(\n    api_key=None))',
  'password = md5Hex(pw);\npassword = utf8ToBytes(pw)\npassword = pbkdf2Sync(pw);',
  'secret = i18n.t("secret")\nconst apiKey = gpt4oKey;',
  '{\n  password: Pbkdf2Sha256,\n}',
  '#define CKK_GENERIC_SECRET (0x10UL)',
  `DB_PASSWORD=\nBUILD=e27b36b9\nAPI_KEY=\nAPP_ID=${X}`,
  'const challengePassword = `${id_pkcs9}.7`;',
  "selectors = { password: '#login-password' }",
];

describe('what is not a secret stays', () => {
  test.each(INNOCENT)('%j', (text) => expect(masked(text)).toBe(text));

  test.each([
    { token: 'bitcoin' },
    { token: 'avalanche-2' },
    { authorization: 'approved' },
    { password: 'Must have at least 8 characters' },
    { token: `0x${'a0b86991c6'.repeat(4)}` },
    { 'tough-cookie': '^6.0.2' },
    { PWD: '/home/somebody/app-2' },
    { fileKey: X, key: X, idempotency_key: X },
  ])('%j', (value) => expect(through(redactorWith(), value)).toEqual(value));
});

describe.each(Object.entries(SECRET_FORMS))('%s', (_, forms) => {
  test.each(forms)('a %s in %j is masked whole, and nothing else is', (kind, form) => {
    const make = secretMaker(seededRandom(2026));
    for (let round = 0; round < 10; round++)
      expect(masked(form.replaceAll('§', () => make(kind)))).toBe(form);
  });
});

test('300 generated passwords of any signs are masked whole in a .env line', () => {
  const make = secretMaker(seededRandom(11));
  const starts = ['', 'Xk9(', 'pQ<', '{', '$', '[', '#', '|'];
  const lines = Array.from(
    { length: 300 },
    (_, index) => `DB_PASSWORD=${starts[index % 8]}${make('any password')}\n`,
  );
  expect(lines.filter((line) => masked(line) !== 'DB_PASSWORD=§\n')).toEqual([]);
});

test("a DSN's password may hold colons, and a variable's may start with any sign", () => {
  expect(masked(`user:${X.slice(0, 8)}:${X.slice(8)}@tcp(db)/app`)).toBe('user:§@tcp(db)/app');
  expect(masked(`DB_PASSWORD=>${X}`)).toBe('DB_PASSWORD=§');
});

test("every vendor's token is masked bare, whole and under its own rule", () => {
  const samples = [1, 2, 3].flatMap((seed) => vendorSamples(seededRandom(seed * 7919)));
  const isMissed = ({ rule, token }) =>
    !new RegExp(`^use \\[REDACTED:${rule}:\\w{8}\\] now$`).test(through(redactorWith(), `use ${token} now`));
  expect(samples.filter(isMissed).map(({ rule }) => rule)).toEqual([]);
  const rules = new Set(samples.map(({ rule }) => rule));
  expect(VENDOR_TOKENS.filter(({ rule }) => !rules.has(rule))).toEqual([]);
  expect(rules.size).toBeGreaterThan(100);
});

describe('the three grades', () => {
  const gradeIn = (place, value) => {
    const redactor = redactorWith();
    if (!JSON.stringify(through(redactor, place(value))).includes('REDACTED')) return 'leave';
    return masked(`saw ${value} there`, redactor) === 'saw § there' ? 'follow' : 'here';
  };
  const VALUES = ['swordfish', 'user_input', 'correct-horse-battery', 'Summer2024', X];

  test.each([
    ['a password member', (password) => ({ password }), 'here here follow follow follow'],
    ['a secret member', (apiKey) => ({ apiKey }), 'here here here here follow'],
    ['a token member', (token) => ({ token }), 'leave leave leave here follow'],
    ['a key member', (acmeKey) => ({ acmeKey }), 'leave leave leave leave follow'],
    ['a .env line', (value) => `DB_PASSWORD=${value}`, 'here here here here follow'],
    ['a string in code', (value) => `login({ password: '${value}' })`, 'here leave here here follow'],
    ['an unquoted value', (value) => `login(password = ${value})`, 'leave leave here here follow'],
    ['prose', (value) => `The password is ${value} today`, 'leave leave leave leave follow'],
  ])('in %s', (_, place, grades) =>
    expect(VALUES.map((value) => gradeIn(place, value)).join(' ')).toBe(grades),
  );

  test('a technical name is not followed, and a password with a space is', () => {
    const spaced = `${X.slice(0, 8)} ${X.slice(8)}`;
    expect(['base64url', spaced].map((value) => gradeIn((password) => ({ password }), value))).toEqual([
      'here',
      'follow',
    ]);
  });

  test('a followed value never masks a part of a longer word', () => {
    const redactor = redactorWith();
    redactor.learnFrom({ API_TOKEN: X, DB_PASSWORD: 'Summer2024' });
    const longer = `a${X} ${X}9 Summer20245 END_Summer2024`;
    expect(masked(longer, redactor)).toBe(longer);
    expect(masked(`key_${X}/Summer2024.\\n${X}%20${X}`, redactor)).toBe('key_§/§.\\n§%20§');
  });

  test("one text's content changes another's masking only through a followed value", () => {
    const make = secretMaker(seededRandom(5));
    const values = [
      make('key'),
      make('key'),
      make('password'),
      'function',
      'postgres',
      'access_token',
      'hunter2024',
      'getToken(user)',
    ];
    const forms = [
      ...Object.values(SECRET_FORMS).flatMap((each) => each.map(([, form]) => form)),
      '§',
      'a§b',
      '"§" ok',
    ];
    const line = fc.oneof(
      fc.constantFrom(...INNOCENT),
      fc
        .tuple(fc.constantFrom(...forms), fc.constantFrom(...values))
        .map(([form, value]) => form.replaceAll('§', () => value)),
      fc.constantFrom(...values),
    );
    const text = fc.array(line, { maxLength: 4 }).map((lines) => lines.join('\n'));
    const generated = values.slice(0, 3);
    let compared = 0;
    fc.assert(
      fc.property(text, text, (first, second) => {
        // Judged apart from the redactor: in free text only a generated value may be followed.
        fc.pre(![...generated, X].some((value) => first.includes(value) && second.includes(value)));
        const redactor = redactorWith();
        compared += Number(masked(first, redactor) !== first);
        expect(through(redactor, second)).toBe(through(redactorWith(), second));
      }),
      { numRuns: 1500 },
    );
    expect(compared).toBeGreaterThan(300);
  });
});

describe('a launch', () => {
  test.each([
    'node s.mjs -p §',
    'node s.mjs -p§',
    'node s.mjs -k § -t stdio',
    'node s.mjs --pin=§ --port 8080',
    'node s.mjs -u bob:§',
    'node s.mjs --user bob:§',
    'npx -y some-server §',
    'docker run -p 8080:80 -e ANYTHING=§ -e MODE=production image',
    'npx mcp-remote https://a.example/s/§/mcp?profile=§',
  ])('%s loses its secret, also where the server repeats it', (command) => {
    const redactor = redactorWith();
    expect(hidden(redactor.words(command.replaceAll('§', X).split(' ')).join(' '))).toBe(command);
    expect(masked(`got ${X}`, redactor)).toBe('got §');
  });

  test.each([
    'npx -y -p some-package run -p 8080 -t stdio',
    `node s.mjs --project-id ${X} /tmp/work-${X} my-project-2024`,
  ])('%s stays', (command) => expect(redactorWith().words(command.split(' ')).join(' ')).toBe(command));

  test('with a generated password of many signs needs no name for it', () => {
    const password = ['VPrH6j3!', 'iB1Br#Jej'].join('');
    expect(
      redactorWith()
        .words(['server', password, '-e', `FOO=${password}2`])
        .map(hidden),
    ).toEqual(['server', '§', '-e', 'FOO=§']);
  });

  test('with a word as its password loses that one word', () => {
    const redactor = redactorWith();
    const url = ['postgresql://postgres', 'postgres@localhost/app'].join(':');
    redactor.learnFromGiven({ PGPASSWORD: 'postgres', DATABASE_URL: url });
    expect(redactor.words(['server-postgres', url]).map(hidden)).toEqual([
      'server-postgres',
      'postgresql://postgres:§@localhost/app',
    ]);
    expect(masked('owner: postgres', redactor)).toBe('owner: postgres');
  });
});

test('a kept name or value stays, and is not followed', () => {
  const redactor = redactorWith({ keep: { names: ['Share_Token'], values: [`${X}2`] } });
  redactor.learnFromGiven({ SHARE_TOKEN: X, API_KEY: `${X}2` });
  const kept = { share_token: X, password: `${X}2`, text: `share_token=${X}\napi_key: ${X}2` };
  expect(through(redactor, kept)).toEqual(kept);
  expect(masked(`${X} ${X}2 token=${X}3`, redactor)).toBe(`${X} ${X}2 token=§`);
});

test("a placeholder's hash identifies its value where that stands bare", () => {
  const make = secretMaker(seededRandom(3));
  for (const value of [make('key'), make('password'), make('any password'), 'Summer2024']) {
    const redactor = redactorWith();
    redactor.learnPlaceholders(through(redactorWith(), { password: value }).password);
    redactor.learnPlaceholders(through(redactorWith(), { password: 'postgres' }).password);
    for (const form of ['§', 'saw § as postgres', 'got "§".', 'seen=§', `(§)`])
      expect(
        masked(
          form.replace('§', () => value),
          redactor,
        ),
      ).toBe(form);
  }
});
