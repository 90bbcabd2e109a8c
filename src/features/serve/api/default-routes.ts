import { z } from 'zod';
import { msg, type Text } from '../../../core/base/text.ts';
import { fields, name } from '../../../core/base/zod-fields.ts';
import { type Route, withBody } from '../../../net/api/route.ts';
import { prompts } from '../bodies/prompt.ts';
import { resources } from '../bodies/resource.ts';
import { preset, toolPreset } from '../bodies/response.ts';
import { tools } from '../bodies/tool.ts';
import type { Control } from '../control.ts';
import { type Defaults, mode } from '../defaults.ts';
import { withPreset } from '../presets.ts';
import { expectUnchanged, withEtag } from './etag.ts';

const presets = z.array(toolPreset);
const modeBody = fields({ mode });

export const DEFAULT_ROUTES: readonly Route<Control>[] = [
  ...listRoutes('tools', tools, msg`List the default tools`, msg`Replace the default tools`),
  ...listRoutes('presets', presets, msg`List the default presets`, msg`Replace all default presets`),
  withBody(
    {
      method: 'PUT',
      path: '/api/tools/{name}/preset',
      summary: msg`Set every session's answer to a tool`,
      body: preset,
      returns: presets,
    },
    async ({ control, params: { name: tool = '' } }, body) =>
      (await control.changeDefaults((now) => ({ presets: withPreset(now.presets, { tool, ...body }) })))
        .presets,
  ),
  {
    method: 'DELETE',
    path: '/api/tools/{name}/preset',
    summary: msg`Remove the default presets for a tool`,
    returns: presets,
    run: async ({ control, params: { name: tool } }) =>
      (await control.changeDefaults((now) => ({ presets: now.presets.filter((each) => each.tool !== tool) })))
        .presets,
  },
  ...listRoutes(
    'resources',
    resources,
    msg`List the resources and templates`,
    msg`Replace the resources and templates`,
  ),
  ...listRoutes('prompts', prompts, msg`List the prompts`, msg`Replace the prompts`),
  ...listRoutes(
    'held_tools',
    z.array(name),
    msg`List the real server's tools whose calls are held`,
    msg`Choose the real server's tools whose calls are held; * is all`,
  ),
  {
    method: 'GET',
    path: '/api/mode',
    summary: msg`Show the default mode`,
    returns: modeBody,
    run: ({ control }) => ({ mode: control.defaults.mode }),
  },
  withBody(
    {
      method: 'PUT',
      path: '/api/mode',
      summary: msg`Set the default mode`,
      body: modeBody,
      returns: modeBody,
    },
    async ({ control }, body) => ({ mode: (await control.changeDefaults(() => body)).mode }),
  ),
];

function listRoutes<Key extends Exclude<keyof Defaults, 'mode'>>(
  key: Key,
  returns: z.ZodType<Defaults[Key]>,
  listing: Text,
  replacing: Text,
): Route<Control>[] {
  const path = `/api/${key}`;
  return [
    {
      method: 'GET',
      path,
      summary: listing,
      returns,
      run: ({ control, response }) => withEtag(response, control.defaults[key]),
    },
    withBody(
      { method: 'PUT', path, summary: replacing, body: fields({ [key]: returns }), bareList: key, returns },
      async ({ control, response }, body) => {
        const changed = await control.changeDefaults((now) => {
          expectUnchanged(response, now[key]);
          return { [key]: body[key] };
        });
        return changed[key];
      },
    ),
  ];
}
