import type { Context } from 'hono';
import type { Tokens } from '../store/tokens.js';
import { type Env, refuse } from './http.js';

/**
 * Whose name a decision carries. A personal token settles that. With a shared token it is the name that was typed,
 * which may not be that of somebody who has a token: the log could no longer be believed.
 */
export function deciderOf(context: Context<Env>, tokens: Tokens, typed: string | undefined): string | undefined {
  const { person } = context.var;
  if (person !== undefined) return person;
  const holder = typed === undefined ? undefined : tokens.named(typed);
  if (!holder) return typed;
  return refuse('name_taken', `${holder.name} has a token of their own`, 'Sign in with it, or give another name.');
}
