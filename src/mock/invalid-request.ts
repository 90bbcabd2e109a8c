import { asString } from '../base/json.ts';
import { INVALID_PARAMS } from '../protocol/errors.ts';
import { LOG_LEVELS } from '../protocol/meta.ts';
import type { ServerCall } from '../server/server-call.ts';
import type { Script } from './script.ts';

/** The protocol's own code for a request that no fuller recording could answer either. */
export function codeIfInvalid(
  { request: { method, params }, era, session }: ServerCall,
  { scenes }: Script,
): number | undefined {
  if (method === 'resources/read') {
    const lists = ['resources/list', 'resources/templates/list'].flatMap((each) => scenes.get(each) ?? []);
    const scheme = `"${asString(params.uri)?.split(':')[0]}:`;
    const isKnown = [...lists, ...(scenes.get(method) ?? [])].some(({ call }) =>
      call.response?.source.includes(scheme),
    );
    return lists.length > 0 && !isKnown ? era.missingResourceCode : undefined;
  }
  const isInvalid =
    (method === 'tools/call' && typeof params.name !== 'string') ||
    (method === 'logging/setLevel' && !LOG_LEVELS.includes(asString(params.level) ?? '')) ||
    // A task or a cursor that the mock never handed out.
    (method.startsWith('tasks/') &&
      session.identity.capabilities.tasks !== undefined &&
      (params.taskId ?? params.cursor) !== undefined);
  return isInvalid ? INVALID_PARAMS : undefined;
}
