import type { ServerResponse } from 'node:http';
import type { z } from 'zod';
import { isArray, type Json } from '../../core/base/json.ts';
import { fieldName, schemaIssueOf } from '../../core/base/schema-issue.ts';
import { english, msg, type Text } from '../../core/base/text.ts';

export interface ApiRequest<Controlled> {
  readonly control: Controlled;
  /** The values of the path's `{names}`. */
  readonly params: Readonly<Record<string, string>>;
  readonly query: URLSearchParams;
  readonly response: ServerResponse;
}

/** One route of an API. The same table serves requests and describes them. */
export interface Route<Controlled> {
  readonly method: 'GET' | 'PUT' | 'POST' | 'DELETE';
  readonly path: string;
  readonly summary: Text;
  readonly query?: Readonly<Record<string, Text>>;
  readonly body?: z.ZodType;
  /** A field that holds a list. The list may also be sent alone, as the whole body. */
  readonly bareList?: string;
  /** The schema of the response. An event stream has none. */
  readonly returns?: z.ZodType;
  /** Returns `undefined` if it writes the response itself. */
  run(
    apiRequest: ApiRequest<Controlled>,
    body: Json | undefined,
  ): Promise<Json | undefined> | Json | undefined;
}

/** A request that is turned down, and has changed nothing. */
export class ApiError extends Error {
  readonly status: number;
  readonly field: string | undefined;

  constructor(status: number, reason: Text, field?: string) {
    super(english(field === undefined ? reason : msg`${field}: ${reason}`));
    this.status = status;
    this.field = field;
  }
}

/** A route that runs only on a body that fits its schema. */
export function withBody<Schema extends z.ZodType, Controlled>(
  route: Omit<Route<Controlled>, 'run' | 'body'> & { readonly body: Schema },
  run: (apiRequest: ApiRequest<Controlled>, body: z.infer<Schema>) => Promise<Json> | Json,
): Route<Controlled> {
  return {
    ...route,
    run(apiRequest, given = {}) {
      const parsed = route.body.safeParse(
        route.bareList && isArray(given) ? { [route.bareList]: given } : given,
      );
      if (parsed.success) return run(apiRequest, parsed.data);
      const { path, problem } = schemaIssueOf(parsed.error);
      throw new ApiError(422, problem, fieldName(path) || 'body');
    },
  };
}
