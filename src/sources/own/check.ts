// Whether the parts of a layout fit together. Each fault names the place in the layout, so that it can be given a line.
import { InputError } from '../../core/errors.js';
import { BadValue, type Spot } from '../../core/options/schema.js';
import { namesIn } from '../../files/mapping/find.js';
import { mappedColumns } from '../banks/table/mapping.js';
import { compileLayout } from './compile.js';
import {
  AMOUNT_FIELDS,
  type Columns,
  columnsOf,
  isSum,
  type LayoutFile,
  MONEY_FIELDS,
  MONEY_STATES,
  ORDER_FIELDS,
  ORDER_STATES,
  OUTGOING_ROWS,
  rulesOf,
  subjectOf,
} from './layout-file.js';
import { LAYOUT_FILE } from './schema.js';

/** Each column that is read takes one of 62 flags, and one that is read as both text and a time takes two. */
const MAX_COLUMNS_READ = 30;

type Path = (string | number)[];
type Refuse = (path: Path, problem: string, remedy: string) => never;

const SUBJECTS: Record<ReturnType<typeof subjectOf>, Record<'fields' | 'required' | 'states', readonly string[]>> = {
  orders: { fields: ORDER_FIELDS, required: ['id', 'date', 'currency', 'total'], states: ORDER_STATES },
  money: { fields: MONEY_FIELDS, required: ['date', 'currency'], states: MONEY_STATES },
  'bank lines': { fields: [], required: [], states: [] },
};

const HINTS: Readonly<Record<string, string>> = {
  currency: 'Name its column, or write "currency: { value: EUR }" if the file has none.',
};

/** The reader of statements knows its own fields. Nothing, if this is one. */
function remedyForBankField(field: string): string | undefined {
  try {
    mappedColumns({ columns: { [field]: field } });
    return undefined;
  } catch (error) {
    if (error instanceof InputError) return error.fault.remedy;
    throw error;
  }
}

function checkFields(file: LayoutFile, columns: Columns, path: Path, refuse: Refuse): void {
  const subject = subjectOf(file);
  const { fields } = SUBJECTS[subject];
  for (const [field, value] of Object.entries(columns)) {
    const at = [...path, field];
    const remedy =
      subject === 'bank lines'
        ? remedyForBankField(field)
        : !fields.includes(field) && `Their fields are ${fields.join(', ')}.`;
    if (remedy) refuse(at, `these rows have no field "${field}"`, remedy);
    const isAmount = subject !== 'bank lines' && AMOUNT_FIELDS.includes(field);
    if ((isSum(value) || Array.isArray(value)) && !isAmount && (field !== 'text' || isSum(value))) {
      refuse(
        at,
        `"${field}" takes one column`,
        'To take the first of several that is filled, write { first: [A, B] }.',
      );
    }
    const constant = typeof value === 'object' && 'value' in value ? value.value : undefined;
    if (/currency$/i.test(field) && constant !== undefined && !/^[a-z]{3}$/i.test(constant)) {
      refuse(at, `"${constant}" is not a currency's code`, 'Give its three letters, such as EUR.');
    }
  }
}

function checkRequired(file: LayoutFile, columns: Columns, path: Path, refuse: Refuse): void {
  const subject = subjectOf(file);
  const missing = SUBJECTS[subject].required.find((field) => !(field in columns));
  if (missing) refuse(path, `"${missing}" is missing from the columns`, HINTS[missing] ?? `Add "${missing}: COLUMN".`);
  if (subject === 'money' && !('gross' in columns || 'net' in columns)) {
    refuse(path, 'the columns have neither "gross" nor "net"', 'Add "gross: COLUMN" for the amount before fees.');
  }
  if ('buyerAmount' in columns !== 'buyerCurrency' in columns) {
    refuse(path, '"buyerAmount" and "buyerCurrency" go together', 'Give both, or neither.');
  }
}

function checkRules(file: LayoutFile, refuse: Refuse): void {
  const rules = rulesOf(file);
  const subject = subjectOf(file);
  for (const [index, rule] of rules.entries()) {
    const at = ['rows', index];
    if (rule.are !== 'ignored' && subjectOf({ ...file, rows: rule.are }) !== subject) {
      refuse(
        at,
        `one file cannot hold both ${rules.find(({ are }) => are !== 'ignored')?.are} and ${rule.are}`,
        'Write a layout for each kind of file.',
      );
    }
    if (index < rules.length - 1 && !rule.when && !rule.sign) {
      refuse(at, 'this rule takes every row, so those below it take none', 'Give it a "when", or move it to the end.');
    }
    if (subject === 'bank lines' && (rules.length > 1 || rule.sign || rule.columns)) {
      refuse(
        at,
        'bank lines take one rule, with no more than a "when"',
        'To leave rows out, use { not: … } in its "when".',
      );
    }
    if (subject === 'bank lines' && JSON.stringify(Object.values(rule.when ?? {})).includes('*')) {
      refuse([...at, 'when'], 'a test of bank lines takes no *', 'List the whole values that the column may hold.');
    }
    if (subject === 'orders' && rule.columns) {
      refuse([...at, 'columns'], 'all orders have the same columns', 'Move these to the "columns" of the layout.');
    }
    checkFields(file, rule.columns ?? {}, [...at, 'columns'], refuse);
    if (rule.are !== 'ignored') checkRequired(file, columnsOf(file, rule), at, refuse);
    if (OUTGOING_ROWS.includes(rule.are) && !file.outgoing) {
      const remedy = 'Add "outgoing: negative" if the file prints them with a minus, and "outgoing: positive" if not.';
      refuse(at, `the layout does not say which sign ${rule.are} have`, remedy);
    }
  }
}

function checkStates(file: LayoutFile, refuse: Refuse): void {
  const { states } = SUBJECTS[subjectOf(file)];
  for (const [state, conditions] of Object.entries(file.states ?? {})) {
    const remedy = states.length > 0 ? `Their states are ${states.join(', ')}.` : 'Leave "states" out.';
    if (!states.includes(state)) refuse(['states', state], `these rows have no state "${state}"`, remedy);
    if (Object.keys(conditions).length === 0) {
      refuse(['states', state], `"${state}" has no test`, 'Name a column with its values, such as "Status: [Failed]".');
    }
  }
}

function checkSize(file: LayoutFile, refuse: Refuse): void {
  const { needs } = compileLayout({ ...file, header: [] }, '');
  if (needs.length > MAX_COLUMNS_READ) {
    refuse(['columns'], `the layout reads ${needs.length} columns`, `Use at most ${MAX_COLUMNS_READ}.`);
  }
  if (!file.header && new Set(needs.flatMap(namesIn)).size < 2) {
    refuse(['columns'], 'one column is too few to recognise a file by', 'List the columns of the file under "header".');
  }
}

export function checkLayoutFile(value: unknown, spot: Spot): LayoutFile {
  const file = LAYOUT_FILE.check(value, spot);
  const refuse: Refuse = (path, problem, remedy) => {
    throw BadValue.at({ ...spot, path: [...spot.path, ...path] }, { code: 'bad_layout', problem, remedy });
  };
  checkFields(file, file.columns, ['columns'], refuse);
  checkRequired(file, file.columns, ['columns'], refuse);
  checkRules(file, refuse);
  checkStates(file, refuse);
  checkSize(file, refuse);
  return file;
}
