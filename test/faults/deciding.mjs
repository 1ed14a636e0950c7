// Decisions about the example shop's January, and the run that takes them up.
import { acceptBreaks, matchPayment, noteBreaks, reconcile, undoDecisions } from '../../dist/index.js';
import { copyExample, decisionsIn, homeIn, job, placeIn } from './folder.mjs';

export const SHOP = { name: 'shop', input: 'in/downloads', bank: 'in/bank.csv', timezone: 'Europe/Berlin' };
export const SIGNED = { reason: 'agreed with the customer', by: 'finance' };
export const SIGNING = ['--reason', SIGNED.reason, '--by', SIGNED.by];
const JANUARY = { ...SHOP, cutoff: '2026-02-01' };
const BREAKS = ['1003', '1005'];

export async function january(folder) {
  copyExample('shop', folder);
  await reconcile({ ...JANUARY, ...placeIn(folder), out: undefined });
}

const accept = (folder) => acceptBreaks(BREAKS, { ...homeIn(folder), ...SIGNED });
const match = (folder) => matchPayment('ch_04', ['1005'], { ...homeIn(folder), ...SIGNED });

const after =
  (...decisions) =>
  async (folder) => {
    await january(folder);
    for (const decide of decisions) await decide(folder);
  };

/** A repeated command may add its decisions again, so this gives what was decided, and whether each time it was all. */
function decidedIn(folder) {
  const rows = decisionsIn(folder);
  return {
    decided: rows.map(({ times: _times, ...row }) => row),
    isWhole: rows.every(({ times }) => times === rows[0].times),
  };
}

export const DECIDING = {
  accept: { prepare: january, args: ['accept', ...BREAKS, ...SIGNING], run: accept, result: decidedIn },
  match: { prepare: january, args: ['match', 'ch_04', '1005', ...SIGNING], run: match, result: decidedIn },
  note: {
    prepare: january,
    args: ['note', ...BREAKS, '--text', 'asked again', '--by', SIGNED.by],
    run: (folder) => noteBreaks(BREAKS, { ...homeIn(folder), text: 'asked again', by: SIGNED.by }),
    result: decidedIn,
  },
  undo: {
    prepare: after(accept),
    args: ['undo', ...BREAKS, ...SIGNING],
    run: (folder) => undoDecisions(BREAKS, { ...homeIn(folder), ...SIGNED }),
    whenDone: /no decision on|has already undone/,
    result: decisionsIn,
  },
  'run after decisions': job('reconcile', reconcile, JANUARY, after(accept, match)),
};
