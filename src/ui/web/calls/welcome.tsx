import type { JSX } from 'preact';
import { at, objectsIn, stringsIn } from '../../../core/base/json.ts';
import { writeJson } from '../../../core/base/json-write.ts';
import { joinWords } from '../../../core/base/shell-words.ts';
import { msg } from '../../../core/base/text.ts';
import { Code } from '../parts/code.tsx';
import { textAt } from '../state/model.ts';
import { server } from '../state/server.ts';
import { show } from '../state/view.ts';
import { t } from '../words.ts';

export const MCP_URL = `${location.origin}/mcp`;

/** How to connect a client, for as long as there is none. */
export function Welcome(): JSX.Element {
  const [first] = objectsIn(server.defaults.tools);
  const tool = textAt(first, 'name');
  const args = stringsIn(at(first, 'input_schema', 'required'))
    .filter((name) => at(first, 'input_schema', 'properties', name, 'type') === 'string')
    .map((name) => `${name}=hello`);
  const words = tool
    ? ['call', '--timeout', String(server.timeoutS), MCP_URL, tool, ...args]
    : ['ls', MCP_URL];
  const config = writeJson({ mcpServers: { mcptap: { type: 'http', url: MCP_URL } } }, { indent: 2 });
  return (
    <section class="card welcome">
      <h2>
        {t(
          server.upstream
            ? msg`You are in front of a real server. Connect a client.`
            : msg`You are the server. Connect a client.`,
        )}
      </h2>
      <p class="hint">
        {t(msg`Its tool calls will show up here, and those that are held wait for your answer.`)}
      </p>
      <Code label={msg`Give any MCP client this address (Streamable HTTP)`} text={MCP_URL} />
      <Code label={msg`Or put it in the client's config file`} text={config} isJson />
      <Code label={msg`Or try it from a terminal`} text={joinWords(['mcptap', ...words])} />
      {!tool && !server.upstream && (
        <div class="buttons">
          <button type="button" class="primary" onClick={() => show({ tab: 'tools' })}>
            {t(msg`Set up tools`)}
          </button>
          <span class="hint">
            {t(msg`There are no tools yet. mcptap serve --example starts with a few.`)}
          </span>
        </div>
      )}
    </section>
  );
}
