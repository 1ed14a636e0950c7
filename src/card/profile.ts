import { readFile } from 'node:fs/promises';
import { InputError, messageOf } from '../core/errors.js';
import { fileOrObject } from '../core/options/paths.js';
import { option, words } from '../core/phrases.js';
import { throwIfSystemError } from '../core/system-errors.js';
import { type CardProfile, resolveProfile } from './rules/profiles.js';

async function jsonIn(file: string): Promise<unknown> {
  try {
    return JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(await readFile(file)));
  } catch (error) {
    throwIfSystemError(error);
    throw new InputError({
      code: 'bad_profile',
      at: { file },
      problem: `cannot read this profile: ${messageOf(error)}`,
      remedy: words`Give ${option('profile')} a JSON file in UTF-8, such as {"date": "posted_on", "card_type": "funding"}.`,
    });
  }
}

function checked(own: unknown, file?: string): Partial<CardProfile> {
  resolveProfile(undefined, own, file);
  return own as Partial<CardProfile>;
}

/** YAML is read as text, so its null arrives as a word. */
const withNulls = (own: object): unknown =>
  JSON.parse(JSON.stringify(own), (_key, value) => (value === 'null' || value === '~' ? null : value));

/** A user's own names for the columns. They are laid over the dataset's. */
export const profile = fileOrObject<Partial<CardProfile>>({
  expected: 'a profile',
  check(own, { origin }) {
    if (origin === 'store') return resolveProfile(undefined, own);
    return checked(origin === 'yaml' ? withNulls(own) : own);
  },
  read: async (file) => checked(await jsonIn(file), file),
});
