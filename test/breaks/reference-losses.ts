// Which records a job has lost, written the slow and obvious way. A run has its `files`: their rows by name.

import { mapFeeds } from '../reconcile/deliveries.js';
import { reference } from '../reconcile/reference.js';
import { micros } from './reference.js';

const END_OF_TIME = '2999-01-01T00:00:00Z';
const deliveriesIn = (files) =>
  mapFeeds((feed) => files.flatMap(([name, rows]) => (name.startsWith(feed) ? rows : [])));

/** Each row of each file, as the contract reads it when it stands alone. */
const rowsOf = ({ files }) =>
  [...files].flatMap(([file, rows]) =>
    rows.map((row) => {
      const { ledger, exceptions } = reference(deliveriesIn([[file, [row]]]), END_OF_TIME);
      const { source, record_id, currency, amount_minor: amount, posted_at, received_at } = ledger[0] ?? exceptions[0];
      const id = `${source}:${record_id ?? '?'}`;
      if (ledger.length === 0) return { file, id, isValid: false };
      const [knownAt] = [micros(posted_at), micros(received_at)].sort((a, b) => Number(b - a));
      return { file, id, isValid: true, currency, amount, knownAt };
    }),
  );

const isHeld = (row, run) => !row.id.endsWith('?') && run.rows.some(({ id }) => id === row.id);

const countedAndLacked = (before, run) =>
  before.rows.filter((row) => row.isValid && row.knownAt < micros(before.cutoff) && !isHeld(row, run));

function isGone(id, before, run) {
  const lacked = countedAndLacked(before, run);
  const hasLost = (file) => run.files.get(file).length === 0 || lacked.some((row) => row.file === file);
  const unreadable = before.rows.filter((row) => !row.isValid && !isHeld(row, run) && hasLost(row.file));
  if ([...lacked, ...unreadable].some((row) => row.id === id.replace(/\?.*/, '?'))) return true;
  if (['unpaid', 'under_captured'].includes(before.breaks.get(id).kind)) return false;

  const { ledger } = reference(deliveriesIn([...before.files]), before.cutoff);
  const parentOf = (child) => {
    const row = ledger.find(({ source, record_id }) => `${source}:${record_id}` === child);
    return row?.status === 'attributed' && `${row.source === 'refund' ? 'capture' : 'order'}:${row.parent_id}`;
  };
  return lacked.some((row) => [parentOf(row.id), parentOf(parentOf(row.id))].includes(id));
}

const inOrder = (a, b) =>
  Number(a.lostAt - b.lostAt) ||
  a.file.localeCompare(b.file) ||
  Number(a.knownAt - b.knownAt) ||
  Number(b.amount - a.amount) ||
  a.currency.localeCompare(b.currency);

/** Gives a run its `lost` records and their breaks. `earlier` is every run before it, oldest first. */
export function addLosses(run, earlier) {
  const cutoff = micros(run.cutoff);
  run.rows = rowsOf(run);
  run.isGone = (id, before) => isGone(id, before, run);
  const byCutoff = earlier.toSorted((a, b) => Number(micros(a.cutoff) - micros(b.cutoff)));
  const witnesses = [earlier.at(-1), byCutoff.findLast((other) => micros(other.cutoff) <= cutoff)].filter(Boolean);
  const lost = [...new Set(witnesses)]
    .flatMap((before) => [...before.lost, ...countedAndLacked(before, run).map((row) => ({ ...row, lostAt: cutoff }))])
    .filter((row) => !isHeld(row, run))
    .sort(inOrder);
  run.lost = lost.filter((row) => row === lost.find(({ id }) => id === row.id));

  const missed = run.lost.filter((row) => row.knownAt < cutoff);
  for (const { file, currency } of missed) {
    const own = missed.filter((row) => row.file === file && row.currency === currency);
    const amount = own.reduce((sum, row) => sum + row.amount, 0n);
    const facts = [amount, ...own.map(({ id }) => id).sort()].join();
    run.breaks.set(`file:${file}:${currency}`, { kind: 'records_missing', currency, amount, since: null, facts });
  }
}
