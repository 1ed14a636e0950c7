import { readFileSync } from 'node:fs';
import { join } from 'node:path';

const bare = (key) => key.replace(/^#/, '');

/** The rows of a truth file, in which no cell holds a comma. */
export function truthRows(text) {
  const [header, ...lines] = text.trimEnd().split('\n');
  const columns = header.split(',');
  return lines.map((line) => Object.fromEntries(line.split(',').map((cell, index) => [columns[index], cell])));
}

/** What is true at a month's close. */
export function readTruth(directory, month) {
  const isKnown = (row) => month === 'feb' || row.month === 'jan' || row.at < '2026-02';
  const read = (name) => truthRows(readFileSync(join(directory, 'truth', `${name}.csv`), 'utf8')).filter(isKnown);
  return { problems: read('problems'), benign: read('benign'), payments: read('payments') };
}

function indexBy(rows, keysOf) {
  const index = new Map();
  for (const row of rows) {
    for (const key of keysOf(row)) index.set(key, [...(index.get(key) ?? []), row]);
  }
  return index;
}

/** Gives a function from a break to the rows that it names. */
function namedBy(rows) {
  const index = indexBy(rows, ({ keys }) => keys.split('|').map(bare));
  return ({ id, parent }) => [...id.split(':'), parent ?? ''].flatMap((word) => index.get(bare(word)) ?? []);
}

function judgeBreaks({ problems, benign }, breaks) {
  const problemsOf = namedBy(problems);
  const odditiesOf = namedBy(benign);
  const found = new Set(
    breaks.flatMap((each) => problemsOf(each).filter((row) => row.amount_minor === `${each.amount}`)),
  );
  const falseBreaks = breaks
    .filter((each) => problemsOf(each).length === 0)
    .map((each) => ({ ...each, oddities: odditiesOf(each).map(({ kind }) => kind) }))
    .filter(({ oddities }) => !oddities.includes('undecidable'));
  return { missed: problems.filter((row) => !found.has(row)), falseBreaks };
}

/** A payment that has no id of its own cannot be judged. */
function judgeLinks({ payments }, ledger) {
  const judged = payments.filter(({ kind, id }) => kind === 'payment' && id);
  const byId = indexBy(judged, ({ id }) => [id]);
  const linked = new Set();
  const wrongLinks = [];
  for (const row of ledger) {
    if (row.source !== 'capture' || row.status !== 'attributed') continue;
    const shares = row.record_id.split(':').flatMap((word) => byId.get(word) ?? []);
    const right = shares.find((share) => [share.order_id, bare(share.order_name)].includes(bare(row.parent_id)));
    if (right) linked.add(right);
    else if (shares.length > 0) wrongLinks.push({ ...shares[0], linkedTo: row.parent_id });
  }
  return { linked: [...linked], unlinked: judged.filter((row) => !linked.has(row)), wrongLinks };
}

/**
 * Scores a run's open breaks and its ledger. A problem is found if a break names one of its keys and has its amount.
 * A break that names no problem is false, unless nobody could decide its subject. The run passes with 95% of the
 * problems found, at most one false break in 100 orders, and no wrong link.
 */
export function judge(truth, { breaks, ledger }) {
  const { missed, falseBreaks } = judgeBreaks(truth, breaks);
  const links = judgeLinks(truth, ledger);
  const orders = ledger.filter(({ source }) => source === 'order').length;
  const problems = truth.problems.length;
  const passes = missed.length * 20 <= problems && falseBreaks.length * 100 <= orders && links.wrongLinks.length === 0;
  return { passes, orders, problems, missed, falseBreaks, ...links };
}
