import { type Find, findAt } from './find.ts';

interface Shape {
  readonly rule: string;
  /** How every match starts. It must end in a character that `SHAPE_HINT` looks for. */
  readonly start: string;
  readonly rest: string;
  /** The start is short or common, so it counts only at the beginning of a word. */
  readonly needsEdge?: boolean;
}

// Tails are written `x{n}x*`, not `x{n,}`, because only that form runs without a backtracking stack.
const atLeast = (count: number, set: string): string => `${set}{${count}}${set}*`;
const ALNUM = '[A-Za-z0-9]';
const URL_SAFE = '[\\w-]';
// A word also begins after an escape that a log left unexpanded, or after a colour code.
const EDGE = '(?:(?<![\\w-])|(?<=\\\\[nrt]|%[0-9A-Fa-f]{2}|\\[[\\d;]{0,12}m))';

const SHAPES: readonly Shape[] = [
  { rule: 'github', start: 'gh[pousr]_', rest: atLeast(20, ALNUM) },
  { rule: 'github', start: 'github_pat_', rest: atLeast(20, '\\w') },
  { rule: 'gitlab', start: 'gl(?:pat|dt|rt|ptt|cbt)-', rest: atLeast(20, URL_SAFE) },
  { rule: 'anthropic', start: 'sk-ant-', rest: atLeast(16, URL_SAFE) },
  {
    rule: 'openai',
    start: 'sk-',
    rest: `(?:(?:proj|svcacct|admin|or-v1)-${URL_SAFE}{16}|[\\w-]{0,24}?${ALNUM}{20})${URL_SAFE}*`,
    needsEdge: true,
  },
  { rule: 'stripe', start: '[sr]k_(?:live|test)_', rest: atLeast(16, ALNUM) },
  { rule: 'stripe', start: 'whsec_', rest: atLeast(20, '[A-Za-z0-9+/=]') },
  { rule: 'slack', start: 'x(?:ox[abeoprs]|app)-', rest: atLeast(10, '[A-Za-z0-9-]') },
  {
    rule: 'slack',
    start: 'hooks\\.slack\\.com/',
    rest: `(?:services|workflows|triggers)/${atLeast(20, '[\\w/]')}`,
  },
  { rule: 'discord', start: 'discord\\.com/api/webhooks/', rest: `\\d{5,25}/${atLeast(30, URL_SAFE)}` },
  { rule: 'aws', start: 'A[KS]IA', rest: '[A-Z0-9]{16}(?![A-Za-z0-9])', needsEdge: true },
  { rule: 'google', start: 'AIz', rest: `a${URL_SAFE}{30,45}(?![\\w+/-])`, needsEdge: true },
  { rule: 'google', start: '(?:ya29\\.|GOCSPX-)', rest: atLeast(20, '[\\w.-]') },
  { rule: 'npm', start: 'npm_', rest: atLeast(30, ALNUM) },
  { rule: 'pypi', start: 'pypi-', rest: `Ag${atLeast(30, URL_SAFE)}` },
  { rule: 'huggingface', start: 'hf_', rest: atLeast(30, ALNUM), needsEdge: true },
  { rule: 'notion', start: '(?:ntn|secret)_', rest: atLeast(40, ALNUM), needsEdge: true },
  { rule: 'linear', start: 'lin_(?:api|oauth)_', rest: atLeast(30, ALNUM) },
  {
    rule: 'sendgrid',
    start: 'SG\\.',
    rest: `${URL_SAFE}{16,32}\\.${atLeast(16, URL_SAFE)}`,
    needsEdge: true,
  },
  { rule: 'shopify', start: 'shp(?:at|ca|pa|ss)_', rest: atLeast(30, ALNUM) },
  { rule: 'digitalocean', start: 'do[opr]_v1_', rest: atLeast(40, ALNUM) },
  { rule: 'docker', start: 'dckr_pat_', rest: atLeast(20, URL_SAFE) },
  { rule: 'supabase', start: '(?:sbp|sb_secret)_', rest: atLeast(30, URL_SAFE), needsEdge: true },
  { rule: 'atlassian', start: 'ATATT', rest: atLeast(40, '[\\w=-]'), needsEdge: true },
  { rule: 'sentry', start: 'sntry[su]_', rest: atLeast(30, '[\\w+/=]') },
  { rule: 'figma', start: 'figd_', rest: atLeast(30, URL_SAFE) },
  { rule: 'groq', start: 'gsk_', rest: atLeast(40, ALNUM), needsEdge: true },
  { rule: 'xai', start: 'xai-', rest: atLeast(40, ALNUM), needsEdge: true },
  { rule: 'perplexity', start: 'pplx-', rest: atLeast(40, ALNUM) },
  { rule: 'tavily', start: 'tvly-', rest: atLeast(24, URL_SAFE) },
  { rule: 'vault', start: 'hv[sb]\\.', rest: atLeast(24, URL_SAFE), needsEdge: true },
  // The header's length is bounded so that a run of near misses stays linear.
  {
    rule: 'jwt',
    start: 'eyJ',
    rest: `${URL_SAFE}{5,4096}\\.${URL_SAFE}*\\.${URL_SAFE}*(?:\\.${URL_SAFE}+\\.${URL_SAFE}+)?`,
    needsEdge: true,
  },
];

const STARTS = [...SHAPES.map((shape) => shape.start), 'PRIVATE KEY'];
/** Every start ends in one of a few rare characters, and looking back from those is several times faster. */
export const SHAPE_HINT = new RegExp(`[_./AJTYz-](?<=${STARTS.join('|')})`);

const ANY_SHAPE = new RegExp(
  SHAPES.map(({ start, rest, needsEdge }) => `(${needsEdge ? EDGE : ''}${start}${rest})`).join('|'),
  'g',
);

export const PEM_BEGIN = /-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----/;
export const PEM_END = /-----END [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----/;
// The body ends at the next run of dashes; a key that was cut short is masked as far as it goes.
const PEM = new RegExp(`${PEM_BEGIN.source}(?:[^-]|-(?!----)){0,20000}(?:${PEM_END.source})?`, 'g');

/** Whether secrets of this rule can be told from other text by looking at them. */
export function isShapeRule(rule: string): boolean {
  return rule === 'pem' || SHAPES.some((shape) => shape.rule === rule);
}

export function findShapes(text: string): Find[] {
  if (!SHAPE_HINT.test(text)) return [];
  const tokens = [...text.matchAll(ANY_SHAPE)].map((match) => {
    const shape = SHAPES[match.findIndex((group, index) => index > 0 && group !== undefined) - 1];
    return findAt(shape?.rule ?? 'token', match.index, match[0]);
  });
  const keys = [...text.matchAll(PEM)].filter(([key]) => /[A-Za-z0-9+/]{16}/.test(key));
  return [...keys.map((match) => findAt('pem', match.index, match[0])), ...tokens];
}
