// Closing and reopening the example shop's months. Each must be in the log exactly once.
import { appendFileSync, cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { closePeriod, prune, reconcile, reopenPeriod } from '../../dist/index.js';
import { january, SHOP, SIGNED, SIGNING } from './deciding.mjs';
import { contentsOf, decisionsIn, homeIn, placeIn, tablesIn } from './folder.mjs';

const close = (month, folder) =>
  closePeriod(month, { ...homeIn(folder), ...SIGNED, out: join(folder, 'out'), engine: 'direct' });

async function closedJanuary(folder) {
  await january(folder);
  await close('2026-01', folder);
}

/** February's downloads also have a late order of January, which becomes a correction. */
async function februaryArrives(folder) {
  await closedJanuary(folder);
  cpSync(join(folder, 'in/next-downloads'), join(folder, SHOP.input, 'february'), { recursive: true });
  const statement = readFileSync(join(folder, 'in/next-bank.csv'), 'utf8');
  appendFileSync(join(folder, SHOP.bank), statement.slice(statement.indexOf('\n') + 1));
}

/** The close's run must stay, though two are newer. The one between them goes. */
async function runsAfterClose(folder) {
  await februaryArrives(folder);
  for (const cutoff of ['2026-02-10', '2026-03-01']) {
    await reconcile({ ...SHOP, ...placeIn(folder), cutoff, out: undefined, full: true });
  }
}

/** The workbook has the time and the seal of the close. */
function packIn(folder) {
  const tables = tablesIn(folder);
  return tables && { ...tables, 'pack.xlsx': 'pack.xlsx' in tables };
}

const closing = (month, prepare) => ({
  prepare,
  args: ['close', month, ...SIGNING, '--out', 'out'],
  run: (folder) => close(month, folder),
  whenDone: /decision meanwhile \(close/,
  published: packIn,
  result: (folder) => ({ tables: packIn(folder), decisions: decisionsIn(folder) }),
});

export const CLOSING = {
  close: closing('2026-01', january),
  'close with a run': closing('2026-02', februaryArrives),
  reopen: {
    prepare: closedJanuary,
    args: ['reopen', '2026-01', ...SIGNING],
    run: (folder) => reopenPeriod('2026-01', { ...homeIn(folder), ...SIGNED }),
    whenDone: /2026-01 is not closed/,
    result: decisionsIn,
  },
  'prune after a close': {
    prepare: runsAfterClose,
    args: ['prune', '--keep-last', '1'],
    run: (folder) => prune({ ...homeIn(folder), keepLast: 1 }),
    result: contentsOf,
  },
};
