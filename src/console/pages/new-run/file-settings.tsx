import type { JSX } from 'preact';
import type { FileSettings } from '../../../reconcile/per-file.js';
import { LABELS } from '../../labels.js';
import { TextField } from '../../parts/text-field.js';
import { asChoices, ChoiceField } from './inputs.js';

const ENCODINGS = {
  '': 'UTF-8',
  'windows-1252': 'Western European (windows-1252)',
  'windows-1250': 'Central European (windows-1250)',
  'windows-1251': 'Cyrillic (windows-1251)',
  'windows-1253': 'Greek (windows-1253)',
  'windows-1254': 'Turkish (windows-1254)',
  'windows-1255': 'Hebrew (windows-1255)',
  'windows-1256': 'Arabic (windows-1256)',
  'windows-1257': 'Baltic (windows-1257)',
  'iso-8859-2': 'Central European (iso-8859-2)',
  'iso-8859-15': 'Western European (iso-8859-15)',
  macintosh: 'Mac (macintosh)',
  'utf-16': 'Unicode Text (utf-16)',
  shift_jis: 'Japanese (shift_jis)',
  gb18030: 'Simplified Chinese (gb18030)',
  big5: 'Traditional Chinese (big5)',
  'euc-kr': 'Korean (euc-kr)',
};
const DATE_ORDERS = {
  '': 'As the column shows',
  'day-first': 'Day first: 31/01/26',
  'month-first': 'Month first: 01/31/26',
  'year-first': 'Year first: 26/01/31',
};
const DECIMAL_MARKS = { '': 'As the column shows', point: 'Point: 1,234.50', comma: 'Comma: 1.234,50' };

interface WritingProps {
  settings: FileSettings;
  /** A workbook has these, and no encoding. */
  sheets: readonly string[];
  onChange(changes: FileSettings): void;
}

/** How a file is written, where it leaves that open. */
export function WritingFields({ settings, sheets, onChange }: WritingProps): JSX.Element {
  const choice = (name: Exclude<keyof FileSettings, 'layout' | 'timezone'>, options: [string, string][]) => (
    <ChoiceField
      label={LABELS[`reading.${name}`]}
      value={settings[name]}
      options={options}
      onChange={(value) => onChange({ [name]: value })}
    />
  );
  return (
    <div class="fields">
      {sheets.length > 0
        ? choice('sheet', [['', 'The one that fits'], ...asChoices(sheets)])
        : choice('encoding', Object.entries(ENCODINGS))}
      {choice('dateOrder', Object.entries(DATE_ORDERS))}
      {choice('decimalMark', Object.entries(DECIMAL_MARKS))}
      <TextField
        label={LABELS['reading.inputTimezone']}
        list="zones"
        placeholder="That of the cutoff"
        value={settings.timezone}
        onChange={(timezone) => onChange({ timezone })}
      />
    </div>
  );
}
