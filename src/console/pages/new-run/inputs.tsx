import type { JSX } from 'preact';
import { shortDay } from '../../../core/plain-time.js';
import type { Days } from '../../../reconcile/preview/contents.js';
import { Field, Select } from '../../parts/controls.js';
import type { ValueProps } from '../../parts/text-field.js';

export const ChoiceField = ({ hint, ...select }: ValueProps & { options: [string, string][] }): JSX.Element => (
  <Field label={select.label} hint={hint}>
    <Select {...select} />
  </Field>
);

export const asChoices = (names: readonly string[]): [string, string][] => names.map((name) => [name, name]);

export const daysInWords = ({ first, last }: Days): string => [...new Set([first, last])].map(shortDay).join(' to ');
