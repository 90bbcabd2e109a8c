import { readFileSync } from 'node:fs';
import { parse } from 'acorn';
import { build } from 'esbuild';

const OPTIONS = {
  entryPoints: {
    app: 'src/ui/web/main.tsx',
    index: 'src/ui/web/index.html',
  },
  loader: { '.html': 'copy' },
  bundle: true,
  minify: true,
  format: 'esm',
  target: ['chrome123', 'firefox120', 'safari17.5'],
  metafile: true,
  logLevel: 'warning',
};

/** Bundles the dashboard for browsers, as the three files that `serve` hands out. */
export async function buildDashboard(outdir) {
  const { outputFiles } = await build({ ...OPTIONS, outdir, write: false });
  const keys = messageKeysIn(outputFiles.find(({ path }) => path.endsWith('.js')).text);
  return build({ ...OPTIONS, outdir, plugins: [withSharedMessages(keys)] });
}

/** Code that the page shares with the terminal, such as the filter's, has its translations in the terminal's dictionary. */
function withSharedMessages(keys) {
  const read = (path) => JSON.parse(readFileSync(path, 'utf8'));
  const load = ({ path }) => {
    const terminal = Object.entries(read(path.replace(/dashboard\.json$/, 'terminal.json')));
    const shared = Object.fromEntries(terminal.filter(([key]) => keys.has(key)));
    return { contents: JSON.stringify({ ...shared, ...read(path) }), loader: 'json' };
  };
  return {
    name: 'shared-messages',
    setup: (bundler) => bundler.onLoad({ filter: /dashboard\.json$/ }, load),
  };
}

function messageKeysIn(code) {
  const nodes = [parse(code, { ecmaVersion: 'latest', sourceType: 'module' })];
  for (const node of nodes)
    for (const child of Object.values(node)) if (child && typeof child === 'object') nodes.push(child);
  const templates = nodes.filter(({ type }) => type === 'TaggedTemplateExpression');
  return new Set(
    templates.map(({ quasi }) =>
      quasi.quasis.map(({ value }, at) => (at === 0 ? '' : `{${at - 1}}`) + value.cooked).join(''),
    ),
  );
}
