import type { HttpBindings } from '@hono/node-server';
import type { Context } from 'hono';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import { z } from 'zod';
import { type DaybookError, InputError } from '../core/errors.js';
import { exactJson } from '../core/json.js';

export type Role = 'operator' | 'reader';

export interface Env {
  Bindings: HttpBindings;
  /** A request with no valid token has no role, and one with a shared token has no person. */
  Variables: { role: Role | undefined; person: string | undefined };
}

export const JSON_TYPE = 'application/json; charset=utf-8';
const MAX_JSON_BYTES = 1024 * 1024;

export const STATUSES: Record<string, ContentfulStatusCode> = {
  token_needed: 401,
  read_only: 403,
  name_taken: 403,
  not_running: 409,
  not_retryable: 409,
  no_results: 409,
  not_closed: 409,
  out_of_order: 409,
  already_decided: 409,
  not_as_stated: 409,
  not_undoable: 409,
  too_large: 413,
  upload_limit: 413,
  busy: 429,
  reader_stopped: 503,
  too_slow: 504,
};

export function statusOf(error: DaybookError): ContentfulStatusCode {
  if (error.code.startsWith('unknown_')) return 404;
  return STATUSES[error.code] ?? (error instanceof InputError ? 400 : 500);
}

export function refuse(code: string, problem: string, remedy: string): never {
  throw new InputError({ code, problem, remedy });
}

export function json(context: Context, value: unknown, status: ContentfulStatusCode = 200): Response {
  return context.body(exactJson(value), status, { 'content-type': JSON_TYPE });
}

function checked<Schema extends z.ZodType>(schema: Schema, value: unknown): z.output<Schema> {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const problems = result.error.issues.map(({ path, message }) => [path.join('.'), message].filter(Boolean).join(': '));
  return refuse('bad_request', problems.join('; '), 'Correct the request; docs/reference/api.md describes it.');
}

export const queryOf = <Schema extends z.ZodType>(context: Context, schema: Schema): z.output<Schema> =>
  checked(schema, context.req.query());

/** Left open when its reader gives up, so that the refusal can still be sent. */
export const contentOf = (context: Context<Env>): AsyncIterable<Buffer> =>
  context.env.incoming.iterator({ destroyOnReturn: false });

/** No body counts as `{}`. */
export async function bodyOf<Schema extends z.ZodType>(
  context: Context<Env>,
  schema: Schema,
): Promise<z.output<Schema>> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of contentOf(context)) {
    bytes += chunk.length;
    if (bytes > MAX_JSON_BYTES) refuse('too_large', 'the request is larger than 1 MiB', 'Send less at a time.');
    chunks.push(chunk);
  }
  return checked(jsonText.pipe(schema), Buffer.concat(chunks).toString() || '{}');
}

export const jsonText = z.string().transform((text, context): unknown => {
  try {
    return JSON.parse(text);
  } catch {
    context.addIssue('this is not JSON');
    return z.NEVER;
  }
});

export const shortText = z.string().max(1000);

export const paging = {
  offset: z.coerce.number().int().min(0).default(0),
  limit: z.coerce.number().int().min(1).max(500).default(50),
};
