import { z } from 'zod';
import { didYouMean } from '../../../core/base/did-you-mean.ts';
import type { Json } from '../../../core/base/json.ts';
import { msg } from '../../../core/base/text.ts';
import { fields } from '../../../core/base/zod-fields.ts';
import { ApiError, type ApiRequest, type Route, withBody } from '../../../net/api/route.ts';
import { preset, toolPreset } from '../bodies/response.ts';
import { tools } from '../bodies/tool.ts';
import type { Control } from '../control.ts';
import type { ControlSession } from '../control-session.ts';
import { mode } from '../defaults.ts';
import { withPreset } from '../presets.ts';
import * as answers from './answers.ts';
import { expectUnchanged, withEtag } from './etag.ts';

const path = '/api/sessions/{sid}';
const returns = answers.session;

export const SESSION_ROUTES: readonly Route<Control>[] = [
  {
    method: 'GET',
    path: '/api/sessions',
    summary: msg`List the sessions`,
    returns: z.array(returns),
    run: ({ control }) => control.sessions.all.map((session) => session.toJson()),
  },
  { method: 'GET', path, summary: msg`Show a session, with its tools and held calls`, returns, run: detail },
  {
    method: 'DELETE',
    path,
    summary: msg`End a session`,
    returns,
    run(apiRequest) {
      const last = detail(apiRequest);
      apiRequest.control.sessions.end(sessionOf(apiRequest));
      return last;
    },
  },
  withBody(
    {
      method: 'PUT',
      path: `${path}/name`,
      summary: msg`Rename a session`,
      body: fields({ name: z.string().trim().min(1).max(200) }),
      returns,
    },
    (apiRequest, { name }) => update(apiRequest, () => ({ name })),
  ),
  withBody(
    {
      method: 'PUT',
      path: `${path}/mode`,
      summary: msg`Set a session's mode`,
      body: fields({ mode }),
      returns,
    },
    (apiRequest, body) => update(apiRequest, () => ({ ownMode: body.mode })),
  ),
  {
    method: 'DELETE',
    path: `${path}/mode`,
    summary: msg`Put a session back on the default mode`,
    returns,
    run: (apiRequest) => update(apiRequest, () => ({ ownMode: undefined })),
  },
  {
    method: 'GET',
    path: `${path}/tools`,
    summary: msg`List a session's tools`,
    returns: tools,
    run: (apiRequest) => withEtag(apiRequest.response, sessionOf(apiRequest).tools),
  },
  withBody(
    {
      method: 'PUT',
      path: `${path}/tools`,
      summary: msg`Give a session tools of its own`,
      body: fields({ tools }),
      bareList: 'tools',
      returns,
    },
    (apiRequest, body) => {
      expectUnchanged(apiRequest.response, sessionOf(apiRequest).tools);
      apiRequest.control.setTools(sessionOf(apiRequest), body.tools);
      return detail(apiRequest);
    },
  ),
  {
    method: 'DELETE',
    path: `${path}/tools`,
    summary: msg`Put a session back on the default tools`,
    returns,
    run(apiRequest) {
      apiRequest.control.setTools(sessionOf(apiRequest), undefined);
      return detail(apiRequest);
    },
  },
  withBody(
    {
      method: 'PUT',
      path: `${path}/tools/{name}/preset`,
      summary: msg`Set a session's answer to a tool`,
      body: preset,
      returns,
    },
    (apiRequest, body) =>
      update(apiRequest, ({ presets }) => ({
        presets: withPreset(presets, { tool: toolOf(apiRequest), ...body }),
      })),
  ),
  {
    method: 'DELETE',
    path: `${path}/tools/{name}/preset`,
    summary: msg`Remove a session's presets for a tool`,
    returns,
    run: (apiRequest) =>
      update(apiRequest, ({ presets }) => ({
        presets: presets.filter(({ tool }) => tool !== apiRequest.params.name),
      })),
  },
  withBody(
    {
      method: 'PUT',
      path: `${path}/presets`,
      summary: msg`Replace all presets of a session`,
      body: fields({ presets: z.array(toolPreset) }),
      bareList: 'presets',
      returns,
    },
    (apiRequest, { presets }) => {
      expectUnchanged(apiRequest.response, sessionOf(apiRequest).presets);
      return update(apiRequest, () => ({ presets }));
    },
  ),
  {
    method: 'GET',
    path: `${path}/presets`,
    summary: msg`List a session's presets`,
    returns: z.array(toolPreset),
    run: (apiRequest) => withEtag(apiRequest.response, sessionOf(apiRequest).presets),
  },
  {
    method: 'GET',
    path: `${path}/pending`,
    summary: msg`List a session's held calls`,
    returns: z.array(answers.call),
    run: (apiRequest) => apiRequest.control.journal.pending(sessionOf(apiRequest).id),
  },
];

function sessionOf({ control, params: { sid: id = '' } }: ApiRequest<Control>): ControlSession {
  const session = control.sessions.get(id);
  if (session) return session;
  throw new ApiError(404, msg`There is no session ${id}. GET /api/sessions lists those that are open.`);
}

/**
 * Checks the tool's name, because a preset for a mistyped one would silently do nothing. With a real server any
 * name is accepted, since only that server knows its tools.
 */
function toolOf(apiRequest: ApiRequest<Control>): string {
  const { name: wanted = '' } = apiRequest.params;
  const names = sessionOf(apiRequest).tools.map(({ name }) => name);
  if (apiRequest.control.real || names.includes(wanted)) return wanted;
  const advice = didYouMean(wanted, names) ?? msg`Set its tools first.`;
  throw new ApiError(404, msg`The session has no tool named ${wanted}. ${advice}`);
}

function detail(apiRequest: ApiRequest<Control>): Json {
  const session = sessionOf(apiRequest);
  return {
    ...session.toJson(),
    tools: session.tools,
    pending: apiRequest.control.journal.pending(session.id),
  };
}

function update(
  apiRequest: ApiRequest<Control>,
  change: (session: ControlSession) => Partial<Pick<ControlSession, 'name' | 'ownMode' | 'presets'>>,
): Json {
  const session = sessionOf(apiRequest);
  apiRequest.control.sessions.tell('session_updated', Object.assign(session, change(session)));
  return detail(apiRequest);
}
