import { z } from 'zod';
import { jsonObject } from '../../core/base/zod-fields.ts';

const variables = z.record(z.string(), z.string().optional());

/** What `session start` hands to the session's process, on its standard input so that `ps` shows no secret. */
export const sessionPlan = z.object({
  name: z.string(),
  spec: z.union([
    z.string(),
    z.object({ command: z.array(z.string()).readonly() }),
    z.object({ url: z.string() }),
  ]),
  env: variables.optional(),
  cwd: z.string().optional(),
  headers: z
    .array(z.tuple([z.string(), z.string()]).readonly())
    .readonly()
    .optional(),
  bearerVariable: z.string().optional(),
  caPath: z.string().optional(),
  protocolVersion: z.string().optional(),
  timeoutMs: z.number(),
  capabilities: jsonObject,
  rootUris: z.array(z.string()),
  watchedPaths: z.array(z.string()),
  idleSeconds: z.number(),
  /** Without it, the recording is in the state folder. */
  recordPath: z.string().optional(),
  isRecorded: z.boolean(),
});

export type SessionPlan = z.infer<typeof sessionPlan>;
