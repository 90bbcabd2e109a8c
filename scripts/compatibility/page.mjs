// docs/compatibility.md. It holds rule ids and counts, and none of a server's own words.

export function page(rows) {
  return `# Compatibility

These published servers and frameworks were run through \`ls\`, [\`check\`](check.md) and [\`lint\`](lint.md) with the default flags. \`npm run compatibility\` does that and writes this page.

A command passes if it finds no error. Its errors and warnings are named by rule, with a count where there are several, and its info findings are left out. \`mcptap rules ID\` explains a rule.

A warning does not mean that a server is broken. Most warnings of \`check\` are about the answer to a request that is wrong on purpose, and come from the framework: compare the two tables. \`http.origin\` does matter for a server that you run on your own machine, since a web page may then reach it. The \`portability\` rules are about [particular clients](lint.md#client-profiles), and \`safety.oversized-text\` is only about length.

## Servers

${table(rows.filter(({ sample }) => !sample))}

## Frameworks

Each row is a [small server of ours](../scripts/compatibility/samples) with one tool, one resource and one prompt, on the framework's default settings.

${table(rows.filter(({ sample }) => sample))}

## How it is run

- No listed tool is called, so the rules about tool results are not exercised. Where a server insists on a credential, it gets a made-up one.
- Some servers report home, so all run in a network namespace that has only loopback, each with a scratch home. With an account and a network, a server may list other tools. Supabase's server runs without its feature \`docs\`, which needs the network to list its tool.
- The packages are installed into \`.cache/compatibility\` with install scripts off, from npm and conda-forge. [One file](../scripts/compatibility/servers.mjs) has their versions and arguments. Their own dependencies are not pinned.
- The script needs Linux with user namespaces, \`unshare\`, \`ip\` and micromamba. The namespace is no sandbox for files, so run it on a machine that holds no secrets.

\`npm run compatibility -- playwright\` runs only the rows with that word in their name, and leaves this page as it is. The full output of each row is kept in \`.cache/compatibility/results\`.
`;
}

function table(rows) {
  const head = ['Package', 'Version', 'Transport', 'Revisions checked', '`ls`', '`check`', '`lint`'];
  const body = rows.map(({ name, version, transport, conda, results: { ls, check, lint } }) => [
    `\`${name}\`${conda ? ' (Python)' : ''}`,
    version,
    transport,
    check.output.revisions.join(', '),
    counted(ls.output.tools.length, 'tool'),
    outcome(check.output),
    outcome(lint.output),
  ]);
  return [head, head.map(() => '---'), ...body].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

function outcome({ ok, findings }) {
  const lists = ['error', 'warning'].flatMap((level) => {
    const ids = findings.filter(({ severity }) => severity === level).map(({ rule }) => rule);
    const named = [...new Set(ids)].map((id) => {
      const count = ids.filter((each) => each === id).length;
      return count > 1 ? `\`${id}\` (${count})` : `\`${id}\``;
    });
    return ids.length > 0 ? [`${counted(ids.length, level)}: ${named.join(', ')}`] : [];
  });
  return [ok ? 'Passes' : '**Fails**', ...lists].join('. ');
}

function counted(count, noun) {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}
