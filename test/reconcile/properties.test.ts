import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { reconcile } from '../../dist/index.js';
import { scratchFolder } from '../support/scratch.js';
import { coreTables, FEEDS, feeds, mapFeeds, toCsv, toJsonl } from './deliveries.js';
import { reference } from './reference.js';

const CUTOFF = '2026-01-03T00:00:00Z';
const holds = (property, numRuns) => fc.assert(property, { seed: 20260103, numRuns, endOnFailure: true });
const tablesOf = async (sources) => coreTables(await reconcile({ ...sources, cutoff: CUTOFF }));

/** Each history, with a choice made from each of its feeds. */
const withChoice = (choose) =>
  feeds.chain((rows) => fc.tuple(fc.constant(rows), fc.record(mapFeeds((feed) => choose(rows[feed])))));

test('every table equals the reference, and the accounts balance', () =>
  holds(
    fc.asyncProperty(feeds, async (rows) => {
      const tables = await tablesOf(rows);
      expect(tables).toEqual(reference(rows, CUTOFF));
      for (const account of tables.accounting) {
        expect(account.total_minor).toBe(account.attributed_minor + account.unmatched_minor);
      }
    }),
    40,
  ));

test('reordering deliveries changes nothing', () =>
  holds(
    fc.asyncProperty(
      withChoice((rows) => fc.shuffledSubarray(rows, { minLength: rows.length })),
      async ([rows, shuffled]) => {
        expect(await tablesOf(shuffled)).toEqual(reference(rows, CUTOFF));
      },
    ),
    12,
  ));

test('redelivering records changes only the delivery counts', () =>
  holds(
    fc.asyncProperty(withChoice(fc.shuffledSubarray), async ([rows, repeats]) => {
      const replayed = mapFeeds((feed) => [...repeats[feed], ...rows[feed]]);
      const tables = await tablesOf(replayed);
      expect(tables.orders).toEqual(reference(rows, CUTOFF).orders);
      expect(tables).toEqual(reference(replayed, CUTOFF));
    }),
    12,
  ));

test('splitting deliveries over files and formats changes nothing', () =>
  holds(
    fc.asyncProperty(
      withChoice((rows) => fc.nat(rows.length)),
      async ([rows, cuts]) => {
        const files = {};
        for (const feed of FEEDS) {
          files[`${feed}/a.jsonl`] = toJsonl(rows[feed].slice(cuts[feed]));
          if (cuts[feed] > 0) files[`${feed}/b.csv`] = toCsv(rows[feed].slice(0, cuts[feed]));
        }
        const cwd = scratchFolder(files);
        const tables = await tablesOf({ ...mapFeeds((feed) => feed), cwd, home: join(cwd, 'home') });
        expect(tables).toEqual(reference(rows, CUTOFF));
      },
    ),
    12,
  ));
