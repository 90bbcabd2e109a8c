import { z } from 'zod';
import { msg } from '../../../core/base/text.ts';
import { VERSION } from '../../../core/base/version.ts';
import { ApiError, type Route } from '../../../net/api/route.ts';
import type { Control } from '../control.ts';
import { CALL_ROUTES } from './call-routes.ts';
import { DEFAULT_ROUTES } from './default-routes.ts';
import { streamEvents } from './event-stream.ts';
import { SESSION_ROUTES } from './session-routes.ts';

export const ROUTES: readonly Route<Control>[] = [
  {
    method: 'GET',
    path: '/api/healthz',
    summary: msg`Say that the server is up`,
    returns: z.object({ status: z.literal('ok'), version: z.string() }),
    run: () => ({ status: 'ok', version: VERSION }),
  },
  {
    method: 'GET',
    path: '/api/events',
    summary: msg`Follow what happens, as server-sent events`,
    query: {
      session_id: msg`only of this session`,
      full: msg`set it to 1 to get the whole state first, and then also raw frames and changes of the defaults`,
    },
    run: streamEvents,
  },
  {
    method: 'GET',
    path: '/api/frames/{frame_id}',
    summary: msg`Show the whole of a frame that the event stream has cut`,
    returns: z.object({ text: z.string() }),
    run({ control, params: { frame_id: id = '' } }) {
      const text = control.frames.wholeText(id);
      if (text === undefined)
        throw new ApiError(404, msg`There is no frame ${id}. Only the latest long ones are kept.`);
      return { text };
    },
  },
  ...SESSION_ROUTES,
  ...CALL_ROUTES,
  ...DEFAULT_ROUTES,
];
