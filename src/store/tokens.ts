import { hash, randomBytes } from 'node:crypto';
import { badOption, InputError } from '../core/errors.js';
import { nowMicros, type Store } from './store.js';

const PERSON_ROLES = ['operator', 'auditor'] as const;

/** Somebody who has a token of their own. */
export interface Person {
  name: string;
  role: (typeof PERSON_ROLES)[number];
  addedAt: number;
}

const MAX_NAME_LENGTH = 100;
const SELECT = 'SELECT name, role, added_at AS addedAt FROM tokens';

/** A token is 256 random bits, which nobody can guess, so a quick hash keeps it as safe as a slow one would. */
export const digestOf = (token: string): string => hash('sha256', token);

const tidied = (name: string): string => name.normalize().trim().replace(/\s+/g, ' ');

/** The same for all names that read the same: in either case, and whatever invisible characters they have. */
const asRead = (name: string): string => tidied(name.replace(/\p{Default_Ignorable_Code_Point}/gu, '')).toLowerCase();

/** Personal tokens, of which only the hashes are kept. */
export class Tokens {
  readonly #store: Store;

  constructor(store: Store) {
    this.#store = store;
  }

  /** Gives the new token. Nothing can show it again. */
  add(givenName: string, role: Person['role']): Person & { token: string } {
    const name = tidied(givenName);
    if (name === '' || name.length > MAX_NAME_LENGTH || /\p{Cc}/u.test(name)) {
      const remedy = `Give up to ${MAX_NAME_LENGTH} characters, as they should stand beside the person's decisions.`;
      throw badOption(`${JSON.stringify(givenName)} cannot be a name`, remedy);
    }
    const person = { name, role, addedAt: nowMicros(), token: randomBytes(32).toString('hex') };
    this.#store.durableTransaction(() => {
      const holder = this.named(name);
      if (holder) {
        const remedy = 'To replace it, or to change the role, revoke it first.';
        throw new InputError({ code: 'name_taken', problem: `${holder.name} has a token already`, remedy });
      }
      this.#store.run('INSERT INTO tokens VALUES (?, ?, ?, ?)', name, role, digestOf(person.token), person.addedAt);
    });
    return person;
  }

  list(): Person[] {
    return this.#store.all(`${SELECT} ORDER BY name`);
  }

  /** SQLite would know the case only of ASCII letters. */
  named(name: string): Person | undefined {
    return this.list().find((person) => asRead(person.name) === asRead(name));
  }

  holderOf(digest: string): Person | undefined {
    return this.#store.get(`${SELECT} WHERE sha256 = ?`, digest);
  }

  revoke(name: string): Person {
    const person = this.named(name);
    if (!person) {
      const remedy = '"daybook token list" shows who has one.';
      throw new InputError({ code: 'unknown_person', problem: `nobody named "${name}" has a token`, remedy });
    }
    this.#store.durableTransaction(() => this.#store.run('DELETE FROM tokens WHERE name = ?', person.name));
    return person;
  }
}
