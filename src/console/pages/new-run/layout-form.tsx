import type { JSX } from 'preact';
import {
  type Columns,
  type LayoutFile,
  MONEY_ROWS,
  MONEY_STATES,
  ORDER_STATES,
} from '../../../sources/own/layout-file.js';
import type { WordColumn } from '../../../sources/own/suggestion.js';
import { TextField } from '../../parts/text-field.js';
import { words } from '../../words.js';
import { asChoices, ChoiceField } from './inputs.js';
import { KINDS, kindOf } from './kinds.js';
import { type Meanings, statusMeanings, typeMeanings, withStatuses, withTypes } from './meanings.js';
import { filled } from './plan.js';
import type { Preview } from './previews.js';

interface FormProps {
  layout: LayoutFile;
  table: NonNullable<Preview['table']>;
  onChange(layout: LayoutFile): void;
}

const ROW_CHOICES = [...Object.keys(MONEY_ROWS), 'ignored'];

/** A statement has one amount, or one column for each direction. */
const RIVALS: Record<string, Columns> = {
  amount: { credit: '', debit: '' },
  credit: { amount: '' },
  debit: { amount: '' },
};

const hasNegatives = ({ columns, rows }: FormProps['table'], column: string): boolean =>
  rows.some((row) => /^[-(]/.test(row[columns.indexOf(column)] ?? ''));

function columnOf(source: Columns[string] | undefined): string | undefined {
  const [plain] = typeof source === 'object' && 'minus' in source ? [source.minus].flat() : [source].flat();
  return typeof plain === 'string' ? plain : undefined;
}

function ColumnFields({ layout, table, onChange }: FormProps): JSX.Element {
  const kind = kindOf(layout);
  const isStatement = kind === 'bank lines';
  const found = isStatement ? table.suggestion.bankColumns : {};
  const set = (changes: Columns): void => onChange({ ...layout, columns: filled({ ...layout.columns, ...changes }) });

  function choose(field: string, column: string): void {
    const isNegativeFee = field === 'fee' && hasNegatives(table, column);
    set({ ...RIVALS[field], [field]: isNegativeFee ? { minus: [column] } : column });
  }
  const choice = (field: string, label: string): JSX.Element => (
    <ChoiceField
      key={field}
      label={label}
      value={columnOf(layout.columns[field]) ?? found[field]}
      options={[['', found[field] ? 'Let daybook find it' : 'None'], ...asChoices(table.columns)]}
      onChange={(column) => choose(field, column)}
    />
  );
  const { currency } = layout.columns;
  return (
    <fieldset class="fields choices">
      <legend>Which column is which?</legend>
      {Object.entries(KINDS[kind].fields).map(([field, label]) => choice(field, label))}
      {choice('currency', 'Currency')}
      <TextField
        label="Or one currency for all rows"
        placeholder="Such as EUR"
        value={typeof currency === 'object' && 'value' in currency ? currency.value : ''}
        onChange={(code) => set({ currency: code && { value: code.toUpperCase() } })}
      />
      {!isStatement && (
        <ChoiceField
          label="Amounts are written"
          value={layout.minorUnits ? 'minor' : ''}
          options={Object.entries({ '': 'With decimals: 12.50', minor: 'In cents: 1250' })}
          onChange={(units) => onChange({ ...layout, minorUnits: units === 'minor' })}
        />
      )}
      {layout.outgoing && (
        <ChoiceField
          label="Money that goes out is written"
          value={layout.outgoing}
          options={Object.entries({ negative: 'With a minus', positive: 'Without a minus' })}
          onChange={(sign) => onChange({ ...layout, outgoing: sign as LayoutFile['outgoing'] })}
        />
      )}
    </fieldset>
  );
}

interface WordsProps extends WordColumn {
  meanings: Meanings;
  choices: readonly string[];
  /** What a word with no meaning comes to. */
  otherwise: string;
  onChange(meanings: Meanings): void;
}

const WordFields = ({ column, words: own, meanings, choices, otherwise, onChange }: WordsProps): JSX.Element => (
  <fieldset class="fields choices">
    <legend>What does each word under "{column}" mean?</legend>
    {own.map((word) => (
      <ChoiceField
        key={word}
        label={word}
        value={meanings[word]}
        options={[['', otherwise], ...choices.map((meaning): [string, string] => [meaning, words(meaning)])]}
        onChange={(meaning) => onChange({ ...meanings, [word]: meaning })}
      />
    ))}
  </fieldset>
);

function NameFields({ layout, canRename, onChange }: Omit<FormProps, 'table'> & { canRename: boolean }): JSX.Element {
  const phrases = (key: 'inShop' | 'atBank', label: string, hint: string): JSX.Element => (
    <TextField
      label={label}
      hint={hint}
      placeholder={layout.name}
      value={layout[key]?.join(', ')}
      onChange={(text) => onChange({ ...layout, [key]: text ? text.split(/\s*,\s*/).filter(Boolean) : undefined })}
    />
  );
  const isMoney = ['payments', 'refunds'].includes(kindOf(layout));
  return (
    <fieldset class="fields choices">
      <legend>Whose file is it? Later files with the same columns are read in the same way.</legend>
      <TextField
        label="Name of the source"
        hint={canRename ? 'Such as a processor, a carrier or a bank.' : 'The books of this job use this name.'}
        readOnly={!canRename}
        value={layout.name}
        onChange={(name) => onChange({ ...layout, name: name || layout.name })}
      />
      {isMoney && phrases('inShop', 'What the shop calls it', 'As a payment method. Put commas between several.')}
      {isMoney && phrases('atBank', 'What the bank calls it', 'A word in the lines that bring its payouts.')}
    </fieldset>
  );
}

/** Says which column of a file is which, and what its words mean. */
export function LayoutForm({ canRename, ...props }: FormProps & { canRename: boolean }): JSX.Element {
  const { layout, table, onChange } = props;
  const { types, statuses } = table.suggestion;
  const kind = kindOf(layout);
  return (
    <div>
      <ColumnFields {...props} />
      {types && kind === 'payments' && (
        <WordFields
          {...types}
          meanings={typeMeanings(layout, types.column, types.words)}
          choices={ROW_CHOICES}
          otherwise="Not known"
          onChange={(meanings) => onChange(withTypes(layout, types.column, meanings))}
        />
      )}
      {statuses && kind !== 'bank lines' && (
        <WordFields
          {...statuses}
          meanings={statusMeanings(layout, statuses.column)}
          choices={kind === 'orders' ? ORDER_STATES : MONEY_STATES}
          otherwise={layout.states?.completed ? 'Not known' : 'It counts'}
          onChange={(meanings) => onChange(withStatuses(layout, statuses.column, meanings))}
        />
      )}
      <NameFields layout={layout} canRename={canRename} onChange={onChange} />
    </div>
  );
}
