import { createHmac, randomBytes } from 'node:crypto';
import { Failure } from '../../core/base/failure.ts';
import { english, msg, type Text } from '../../core/base/text.ts';
import { hasPlaceholder } from '../../core/trace/placeholder.ts';
import type { Consent } from '../../features/viewer/shapes.ts';
import type { Server } from '../../net/transport/server-address.ts';
import { nameOfServer, resolveServer } from '../servers/resolve-server.ts';
import type { TrustQuestion } from '../servers/server-settings.ts';
import type { ViewerContext } from './source.ts';

/** The page must show this and send its id back before anything is started or sent. */
export class ConsentNeeded extends Error {
  readonly consent: Consent;

  constructor(consent: Consent) {
    super();
    this.consent = consent;
  }
}

/** A recording may come from anyone, so nothing that it names is run or reached until the user has seen what it is. */
export class Consents {
  readonly #context: ViewerContext;
  /** An id cannot be worked out, so a yes always answers a question that was put. */
  readonly #key = randomBytes(32);
  readonly #given = new Set<string>();

  constructor(context: ViewerContext) {
    this.#context = context;
  }

  /** The server that a SERVER stands for, and an id that changes with anything about its launch. */
  async resolve(spec: string, agreed: string | undefined): Promise<{ server: Server; id: string }> {
    const { runtime, translator } = this.#context;
    if (hasPlaceholder(spec.replace(/%(?:5b|3a|5d)/gi, decodeURIComponent)))
      throw new Failure(
        'usage',
        msg`A secret in this server's command or URL was masked, so nothing was sent.`,
        {
          hint: msg`Type the real value in its place, or give the server as @name from a config.`,
        },
      );
    let hasJustAgreed = false;
    const consent = async ({ reason, details }: TrustQuestion): Promise<boolean> => {
      const id = this.#idOf([spec, ...details.map((each) => english(each))]);
      hasJustAgreed = id === agreed;
      if (hasJustAgreed) return true;
      const shown = [reason, ...details].map((each) => translator.text(each));
      throw new ConsentNeeded({ id, kind: 'project', address: spec, details: shown });
    };
    const server = await resolveServer(runtime, spec, { consent });
    // The user has started a session's server already.
    if (server.session) return { server, id: this.#idOf(server.session) };
    const id = this.#idOf(server.kind === 'http' ? [server.url, server.headers] : server.launch);
    if (hasJustAgreed || id === agreed) this.#given.add(id);
    if (this.#given.has(id)) return { server, id };
    throw new ConsentNeeded({
      id,
      kind: server.kind === 'http' ? 'url' : 'command',
      address: server.kind === 'http' ? runtime.redactor.url(server.url.href) : nameOfServer(server),
      details: this.#detailsOf(server).map(translator.cleaned),
    });
  }

  #detailsOf(server: Server): Text[] {
    const { env } = this.#context.runtime.host;
    if (server.kind === 'http') {
      const names = Object.keys(server.headers).join(', ');
      return [
        ...(names ? [msg`Headers: ${names}`] : []),
        msg`If a login for this server is saved, it is used.`,
      ];
    }
    const { cwd, env: own } = server.launch;
    const names = Object.keys(own).filter((name) => own[name] !== env[name]);
    return [msg`Folder: ${cwd}`, ...(names.length > 0 ? [msg`Variables: ${names.join(', ')}`] : [])];
  }

  #idOf(what: unknown): string {
    return createHmac('sha256', this.#key).update(JSON.stringify(what)).digest('hex');
  }
}
