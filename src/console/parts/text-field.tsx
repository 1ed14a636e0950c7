import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { Field } from './controls.js';

export interface ValueProps {
  label: string;
  hint?: string;
  value: string | undefined;
  onChange(value: string): void;
}

type TextProps = ValueProps & { name?: string; type?: string; list?: string; placeholder?: string; readOnly?: boolean };

/** Tells of its text once that is finished. The page is drawn again as answers come, which must not undo the typing. */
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
