import { DEFAULT_ACCOUNTS } from '../../dist/books/chart.js';
import { BOOK_OPTIONS } from '../../dist/books/options.js';
import { ACCOUNT_MEANINGS } from '../../dist/close/descriptions.js';
import { ENVIRONMENT_VARIABLES } from '../../dist/core/environment.js';
import { READ_OPTIONS } from '../../dist/files/read/options.js';
import { DEFAULT_JOB, JOBS } from '../../dist/jobs/index.js';
import { SOURCE_OPTIONS } from '../../dist/pull/options.js';
import { FILE_SETTINGS } from '../../dist/reconcile/per-file.js';
import { JOB_OPTIONS } from '../../dist/runs/job-options.js';
import { CONFIG, keysOf, OPERATION } from '../../dist/schedule/config/schema.js';
import { EXPECTED_FILE } from '../../dist/schedule/config/values.js';
import { code, glossary, paragraphs, section, table } from './markdown.mjs';
import { keyTable, optionTable } from './schemas.mjs';

function jobSection([name, { options }]) {
  const { reading, ...own } = options;
  const more = reading && 'It also takes the options for [reading files](#reading-files).';
  return section(2, name.replace('-', ' '), optionTable(own), more);
}

function configSection() {
  const { job, failOn, pull } = keysOf(DEFAULT_JOB);
  const anyJob = { ...job, kind: { choices: Object.keys(JOBS) } };
  return section(
    2,
    'daybook.yaml',
    'The file has these keys at its top.',
    keyTable(CONFIG),
    "Each job has its kind's own keys from the tables above, and these.",
    keyTable({ job: anyJob, ...OPERATION }),
    'An item of `expect` is a path, or has these keys.',
    keyTable(EXPECTED_FILE),
    'A `reconcile` job may also have these and the keys of [its accounts](#accounts). A `normalize` job may have `failOn: rejects`.',
    keyTable({ failOn, pull }),
  );
}

function pullSection() {
  const sources = Object.entries(SOURCE_OPTIONS).map(([name, options]) =>
    section(3, `pull.${name}`, keyTable(options)),
  );
  return section(2, 'Pull', 'Under `pull`, each kind of source has one account or a list of up to 20.', sources);
}

function accountsSection() {
  const rows = Object.entries(DEFAULT_ACCOUNTS).map(([key, [, name]]) => [
    code(key),
    code(name),
    ACCOUNT_MEANINGS[key],
  ]);
  return section(
    2,
    'Accounts',
    'These options of `daybook close` shape the journal. A `reconcile` job in `daybook.yaml` may have them too.',
    optionTable(BOOK_OPTIONS),
    '`accounts` and `accountCodes` take the keys below. A key may be narrowed by a processor, a currency or both, as in `clearing.paypal.USD`, and the narrowest key that fits decides. `bank` is narrowed by the account, and `bank_other` by the label of a bank rule. In a name, `{name}` stands for that processor, account or label, and `{currency}` for the currency.',
    table(['Key', 'Default name', 'What the account is for'], rows),
  );
}

export const optionsPage = () =>
  paragraphs(
    '# Options',
    'An option has a flag on the command line, and a key in the library and in `daybook.yaml`. A key with a dot stands inside another: `reading.sheet` is `reading: { sheet: … }`. Where a list is expected, one value will do.',
    Object.entries(JOBS).map(jobSection),
    section(
      2,
      'Reading files',
      optionTable(READ_OPTIONS, 'reading.'),
      '`--per-file` and `perFile` give one file these settings, in place of those of the run and of a layout.',
      keyTable(FILE_SETTINGS),
    ),
    section(2, 'Every job', 'Every job takes these on the command line and in the library.', optionTable(JOB_OPTIONS)),
    configSection(),
    pullSection(),
    accountsSection(),
    section(2, 'Environment variables', glossary(['Variable', 'What it does'], ENVIRONMENT_VARIABLES)),
  );
