import type { JSX } from 'preact';
import type { Days } from '../../../reconcile/preview/contents.js';
import { Field, Select } from '../../parts/controls.js';
import type { ValueProps } from '../../parts/text-field.js';

export const ChoiceField = ({ hint, ...select }: ValueProps & { options: [string, string][] }): JSX.Element => (
  <Field label={select.label} hint={hint}>
    <Select {...select} />
  </Field>
);

export const asChoices = (names: readonly string[]): [string, string][] => names.map((name) => [name, name]);

const DAYS = new Intl.DateTimeFormat('en-GB', { dateStyle: 'medium', timeZone: 'UTC' });

export const daysInWords = ({ first, last }: Days): string =>
  [...new Set([first, last])].map((day) => DAYS.format(new Date(day))).join(' to ');
