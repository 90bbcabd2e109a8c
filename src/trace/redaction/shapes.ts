import { type Find, findAt } from './find.ts';

interface Shape {
  readonly rule: string;
  /** How a match may start, separated by spaces. Each must end in a character that `SHAPE_HINT` looks for. */
  readonly starts: string;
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
  { rule: 'github', starts: 'ghp_ gho_ ghu_ ghs_ ghr_', rest: atLeast(20, ALNUM) },
  { rule: 'github', starts: 'github_pat_', rest: atLeast(20, '\\w') },
  { rule: 'gitlab', starts: 'glpat- gldt- glrt- glptt- glcbt-', rest: atLeast(20, URL_SAFE) },
  { rule: 'anthropic', starts: 'sk-ant-', rest: atLeast(16, URL_SAFE) },
  {
    rule: 'openai',
    starts: 'sk-',
    rest: `(?:(?:proj|svcacct|admin|or-v1)-${URL_SAFE}{16}|[\\w-]{0,24}?${ALNUM}{20})${URL_SAFE}*`,
    needsEdge: true,
  },
  { rule: 'stripe', starts: 'sk_live_ sk_test_ rk_live_ rk_test_', rest: atLeast(16, ALNUM) },
  { rule: 'stripe', starts: 'whsec_', rest: atLeast(20, '[A-Za-z0-9+/=]') },
  {
    rule: 'slack',
    starts: 'xoxa- xoxb- xoxe- xoxo- xoxp- xoxr- xoxs- xapp-',
    rest: atLeast(10, '[A-Za-z0-9-]'),
  },
  {
    rule: 'slack',
    starts: 'hooks.slack.com/',
    rest: `(?:services|workflows|triggers)/${atLeast(20, '[\\w/]')}`,
  },
  { rule: 'discord', starts: 'discord.com/api/webhooks/', rest: `\\d{5,25}/${atLeast(30, URL_SAFE)}` },
  { rule: 'aws', starts: 'AKIA ASIA', rest: '[A-Z0-9]{16}(?![A-Za-z0-9])', needsEdge: true },
  { rule: 'google', starts: 'AIz', rest: `a${URL_SAFE}{30,45}(?![\\w+/-])`, needsEdge: true },
  { rule: 'google', starts: 'ya29. GOCSPX-', rest: atLeast(20, '[\\w.-]') },
  { rule: 'npm', starts: 'npm_', rest: atLeast(30, ALNUM) },
  { rule: 'pypi', starts: 'pypi-', rest: `Ag${atLeast(30, URL_SAFE)}` },
  { rule: 'huggingface', starts: 'hf_', rest: atLeast(30, ALNUM), needsEdge: true },
  { rule: 'notion', starts: 'ntn_ secret_', rest: atLeast(40, ALNUM), needsEdge: true },
  { rule: 'linear', starts: 'lin_api_ lin_oauth_', rest: atLeast(30, ALNUM) },
  {
    rule: 'sendgrid',
    starts: 'SG.',
    rest: `${URL_SAFE}{16,32}\\.${atLeast(16, URL_SAFE)}`,
    needsEdge: true,
  },
  { rule: 'shopify', starts: 'shpat_ shpca_ shppa_ shpss_', rest: atLeast(30, ALNUM) },
  { rule: 'digitalocean', starts: 'doo_v1_ dop_v1_ dor_v1_', rest: atLeast(40, ALNUM) },
  { rule: 'docker', starts: 'dckr_pat_', rest: atLeast(20, URL_SAFE) },
  { rule: 'supabase', starts: 'sbp_ sb_secret_', rest: atLeast(30, URL_SAFE), needsEdge: true },
  { rule: 'atlassian', starts: 'ATATT', rest: atLeast(40, '[\\w=-]'), needsEdge: true },
  { rule: 'sentry', starts: 'sntrys_ sntryu_', rest: atLeast(30, '[\\w+/=]') },
  { rule: 'figma', starts: 'figd_', rest: atLeast(30, URL_SAFE) },
  { rule: 'groq', starts: 'gsk_', rest: atLeast(40, ALNUM), needsEdge: true },
  { rule: 'xai', starts: 'xai-', rest: atLeast(40, ALNUM), needsEdge: true },
  { rule: 'perplexity', starts: 'pplx-', rest: atLeast(40, ALNUM) },
  { rule: 'tavily', starts: 'tvly-', rest: atLeast(24, URL_SAFE) },
  { rule: 'vault', starts: 'hvs. hvb.', rest: atLeast(24, URL_SAFE), needsEdge: true },
  // The header's length is bounded so that a run of near misses stays linear.
  {
    rule: 'jwt',
    starts: 'eyJ',
    rest: `${URL_SAFE}{5,4096}\\.${URL_SAFE}*\\.${URL_SAFE}*(?:\\.${URL_SAFE}+\\.${URL_SAFE}+)?`,
    needsEdge: true,
  },
];

const anyOf = (literals: readonly string[]): string => `(?:${literals.join('|').replaceAll('.', '\\.')})`;

export const SHAPE_STARTS = [...SHAPES.flatMap((shape) => shape.starts.split(' ')), 'PRIVATE KEY'];
/** Every start ends in one of a few rare characters, and looking back from those is several times faster. */
export const SHAPE_HINT = new RegExp(`[_./AJTYz-](?<=${anyOf(SHAPE_STARTS)})`);

const ANY_SHAPE = new RegExp(
  SHAPES.map(
    ({ starts, rest, needsEdge }) => `(${needsEdge ? EDGE : ''}${anyOf(starts.split(' '))}${rest})`,
  ).join('|'),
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
