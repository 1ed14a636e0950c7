import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Days } from '../../../reconcile/preview/contents.js';
import { Field, Select } from '../../parts/controls.js';

interface ValueProps {
  label: string;
  hint?: string;
  value: string | undefined;
  onChange(value: string): void;
}

type TextProps = ValueProps & { name?: string; type?: string; list?: string; placeholder?: string; readOnly?: boolean };

/** Tells of its text once that is finished. The page is drawn again as files are read, which must not undo the typing. */
export function TextField({ label, hint, value = '', onChange, ...attributes }: TextProps): JSX.Element {
  const [typed, setTyped] = useState<string>();
  useEffect(() => setTyped(undefined), [value]);
  return (
    <Field label={label} hint={hint}>
      <input
        {...(attributes as object)}
        value={typed ?? value}
        onInput={(event) => setTyped(event.currentTarget.value)}
        onChange={(event) => onChange(event.currentTarget.value.trim())}
      />
    </Field>
  );
}

export const ChoiceField = ({ hint, ...select }: ValueProps & { options: [string, string][] }): JSX.Element => (
  <Field label={select.label} hint={hint}>
    <Select {...select} />
  </Field>
);

export const asChoices = (names: readonly string[]): [string, string][] => names.map((name) => [name, name]);

const DAYS = new Intl.DateTimeFormat('en-GB', { dateStyle: 'medium', timeZone: 'UTC' });

export const daysInWords = ({ first, last }: Days): string =>
  [...new Set([first, last])].map((day) => DAYS.format(new Date(day))).join(' to ');
