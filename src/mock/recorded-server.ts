import { Failure } from '../base/failure.ts';
import { asObject, at, type JsonObject } from '../base/json.ts';
import { msg } from '../base/text.ts';
import { VERSION } from '../base/version.ts';
import { eraOfRequest, legacy, modern } from '../protocol/era.ts';
import { metaOf, SERVER_INFO } from '../protocol/meta.ts';
import { LISTS } from '../protocol/methods.ts';
import type { ServerIdentity } from '../server/session.ts';
import { ofNewestLaunch } from '../trace/recorded-calls.ts';
import type { Scene, Script } from './script.ts';

/** How the recorded server introduces itself. */
export interface RecordedServer {
  readonly identity: ServerIdentity;
  /** The recorded answer to each era's opening request, by method. The server core makes up a missing one. */
  readonly openings: ReadonlyMap<string, Scene>;
}

export function recordedServer(script: Script, path: string): RecordedServer {
  const [handshakes, probes] = [legacy, modern].map((era) => script.scenes.get(era.opening) ?? []);
  const handshake = handshakes?.findLast(
    ({ call }) => at(call.response?.result, 'protocolVersion') !== undefined,
  );
  // A server that has since stopped speaking the modern revision must not be taken for one that does.
  const newestProbes = ofNewestLaunch(probes?.filter(({ call }) => call.response || call.httpStatus) ?? []);
  const discovery = newestProbes.findLast(
    ({ call }) => at(call.response?.result, 'supportedVersions') !== undefined,
  );
  const modernCall = newestModernCall(script);
  const isModern = discovery !== undefined || (modernCall?.launch ?? -1) >= (newestProbes[0]?.launch ?? 0);

  const newest =
    (handshake?.launch ?? -1) > ((discovery ?? modernCall)?.launch ?? -1)
      ? handshake
      : (discovery ?? handshake);
  const party = newest
    ? eraOfRequest(newest.message).readIntroduction(newest.call.response?.result)
    : modernCall && {
        info: asObject(metaOf(modernCall.call.response?.result, SERVER_INFO)) ?? {},
        capabilities: capabilitiesUsed(script),
      };
  if (!party) {
    throw new Failure(
      'input',
      msg`No client could connect to a mock of ${path}: it holds no answered handshake and no answered 2026 request.`,
      {
        hint: msg`Record again from the start of a conversation, or use: mcptap mock --from SERVER -o FILE`,
      },
    );
  }

  // A server that was seen to refuse the handshake still does. Otherwise any client may connect.
  const refusal = handshake
    ? undefined
    : handshakes?.findLast(({ call }) => call.response?.error !== undefined);
  const openings = [handshake ?? refusal, discovery].flatMap((scene): [string, Scene][] =>
    scene ? [[scene.message.method, scene]] : [],
  );
  return {
    identity: {
      ...party,
      info: { name: 'mcptap-mock', version: VERSION, ...party.info },
      versions: [...legacy.versions, ...(isModern || !handshake ? modern.versions : [])],
    },
    openings: new Map(openings),
  };
}

function newestModernCall(script: Script): Scene | undefined {
  const isModernAnswer = ({ message, call }: Scene): boolean =>
    message.method !== modern.opening &&
    at(call.response?.result, 'resultType') !== undefined &&
    eraOfRequest(message) === modern;
  return ofNewestLaunch(
    [...script.scenes.values()].flatMap((scenes) => scenes.findLast(isModernAnswer) ?? []),
  )[0];
}

function capabilitiesUsed(script: Script): JsonObject {
  const methods = [...script.scenes.keys()];
  const used = LISTS.filter(({ capability }) =>
    methods.some((method) => method.startsWith(`${capability}/`)),
  );
  return Object.fromEntries(used.map(({ capability }) => [capability, {}]));
}
