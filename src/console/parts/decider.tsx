import type { JSX } from 'preact';
import { useContext } from 'preact/hooks';
import { Session } from '../session.js';
import { Field } from './controls.js';

const STORED_AS = 'name';

/** Whose name a decision will carry: the token's holder, or else the name that was last used in this browser. */
export const useDecider = (): string | undefined =>
  useContext(Session).person ?? localStorage.getItem(STORED_AS) ?? undefined;

export const rememberName = (typed: string | undefined): void => {
  if (typed) localStorage.setItem(STORED_AS, typed);
};

/** The field `by` of a form that records a decision. Somebody with a token of their own needs none. */
export function NameField(): JSX.Element {
  const { person } = useContext(Session);
  const name = useDecider();
  if (person) return <small>It is recorded under your name, {person}.</small>;
  return (
    <Field label="Your name">
      <input name="by" defaultValue={name} autocomplete="name" required />
    </Field>
  );
}
