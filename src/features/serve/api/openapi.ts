import { z } from 'zod';
import { asObject, at, type Json, type JsonObject, members, without } from '../../../core/base/json.ts';
import { parseJson } from '../../../core/base/json-parse.ts';
import { english, msg } from '../../../core/base/text.ts';
import { VERSION } from '../../../core/base/version.ts';
import type { Route } from '../../../net/api/route.ts';
import type { Control } from '../control.ts';
import * as answers from './answers.ts';
import { ROUTES } from './routes.ts';

/**
 * The route table as an OpenAPI 3.1 document. The schemas are zod's own: hono's adapter cannot describe a field of
 * exact JSON, and leaves the null out of one that may be null.
 */
export function openApi(): JsonObject {
  const components: Record<string, Json> = {};
  const describe = (schema: z.ZodType): JsonObject => {
    // The schema is wrapped in a list, so that a named one comes out as a reference too.
    const text = JSON.stringify(z.toJSONSchema(z.array(schema), { io: 'input', unrepresentable: 'any' }));
    const described = parseJson(text.replaceAll('"#/$defs/', '"#/components/schemas/'));
    for (const [name, named] of members(at(described, '$defs')))
      components[name] = without(asObject(named) ?? {}, 'id');
    return asObject(at(described, 'items')) ?? {};
  };
  const paths: Record<string, JsonObject> = {};
  for (const route of ROUTES)
    paths[route.path] = { ...paths[route.path], [route.method.toLowerCase()]: operation(route, describe) };
  return {
    openapi: '3.1.0',
    info: { title: 'mcptap serve', version: VERSION },
    security: [{}, { token: [] }],
    paths,
    components: { schemas: components, securitySchemes: { token: { type: 'http', scheme: 'bearer' } } },
  };
}

function operation(route: Route<Control>, describe: (schema: z.ZodType) => JsonObject): JsonObject {
  const { method, path, summary, query = {}, body, bareList, returns } = route;
  const json = (schema: Json): Json => ({ 'application/json': { schema } });
  const schema = { type: 'string' };
  const sent = body && describe(body);
  const bare = bareList && at(sent, 'properties', bareList);
  return {
    operationId: `${method}${path.slice('/api'.length)}`
      .toLowerCase()
      .replace(/[{}]/g, '')
      .replaceAll('/', '_'),
    summary: english(summary),
    parameters: [
      ...[...path.matchAll(/\{(\w+)\}/g)].map(([, name]) => ({ name, in: 'path', required: true, schema })),
      ...Object.entries(query).map(([name, text]) => ({
        name,
        in: 'query',
        description: english(text),
        schema,
      })),
    ],
    requestBody: sent && {
      required: !body.safeParse({}).success,
      content: json(bare ? { oneOf: [sent, bare] } : sent),
    },
    responses: {
      200: {
        description: english(summary),
        content: returns
          ? json(describe(returns))
          : { 'text/event-stream': { schema: describe(answers.event) } },
      },
      '4XX': {
        description: english(msg`The request was turned down, and nothing has changed.`),
        content: json(describe(answers.refusal)),
      },
    },
  };
}
