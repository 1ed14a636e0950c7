import type { Context } from 'hono';
import { whoDecides } from '../library/decider.js';
import type { Tokens } from '../store/tokens.js';
import { type Env, refuse } from './http.js';

/**
 * Whose name a decision carries. A personal token settles that. With a shared token it is the name that was typed, or
 * else the server's own user. That may not be somebody who has a token: the log could no longer be believed.
 */
export function deciderOf(context: Context<Env>, tokens: Tokens, typed: string | undefined): string {
  const { person } = context.var;
  if (person !== undefined) return person;
  const name = whoDecides({ by: typed });
  const holder = tokens.named(name);
  if (!holder) return name;
  return refuse('name_taken', `${holder.name} has a token of their own`, 'Sign in with it, or give another name.');
}
