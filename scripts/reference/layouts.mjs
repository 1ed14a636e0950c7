import { COLUMN_FORMS, FLAG_FORMS } from '../../dist/files/mapping/descriptions.js';
import { mappingSchema } from '../../dist/files/mapping/schema.js';
import { RECONCILE_OPTIONS } from '../../dist/reconcile/options.js';
import { BANK_FIELD_MEANINGS, MONEY_FIELD_MEANINGS, ORDER_FIELD_MEANINGS } from '../../dist/sources/descriptions.js';
import { LAYOUT_FILE, ROW_RULE } from '../../dist/sources/own/schema.js';
import { glossary, paragraphs, section } from './markdown.mjs';
import { keyTable, optionTable } from './schemas.mjs';

const FIELD = ['Field', 'What its column holds'];

function mappingSettings() {
  const settings = Object.entries(mappingSchema().shape).map(([key, { description }]) => [key, description]);
  return glossary(['Key', 'What it does'], Object.fromEntries(settings));
}

export const layoutsPage = () =>
  paragraphs(
    '# Layouts, mappings and bank rules',
    "A layout file teaches daybook a whole download, with its fees and payouts. A mapping only says which columns of one feed are daybook's. Both are YAML.",
    section(
      2,
      'Layout files',
      keyTable(LAYOUT_FILE.members),
      'A rule under `rows` has these keys. A row that no rule fits is listed among the exceptions as `unknown_kind`.',
      keyTable(ROW_RULE.members),
      section(
        3,
        'Fields of payments and other money',
        'Amounts are in major units, such as `12.50`. An amount may also be a sum, such as `{ plus: [Credit], minus: [Debit] }`.',
        glossary(FIELD, MONEY_FIELD_MEANINGS),
      ),
      section(3, 'Fields of orders', glossary(FIELD, ORDER_FIELD_MEANINGS)),
      section(
        3,
        'Fields of bank lines',
        '`--bank-mapping` takes these fields too. There, a column may also be named by its position, counted from 1.',
        glossary(FIELD, BANK_FIELD_MEANINGS),
      ),
    ),
    section(
      2,
      'Mappings',
      mappingSettings(),
      "A mapping's flag takes one file, or is repeated with one setting each. `join` and `first` need a file.",
      glossary(['After the flag', 'What it does'], FLAG_FORMS),
    ),
    section(
      2,
      'Naming a column',
      'Layouts and mappings take these forms wherever they take a column.',
      glossary(['Form', 'What it gives'], COLUMN_FORMS),
    ),
    section(2, 'Bank rules', optionTable({ bankRules: RECONCILE_OPTIONS.bankRules })),
  );
