import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { InputError, invariant } from '../../core/errors.js';
import { counted } from '../../core/words.js';
import { writeOutput } from '../../files/write/output.js';
import { jobOf, outcomeOf, overviewOf, replayableOutputOf } from '../../jobs/index.js';
import { reportOf } from '../../runs/report.js';
import { hashFile } from '../../store/files.js';
import type { Home } from '../../store/home.js';
import type { Run } from '../../store/runs.js';
import { decisionRecords, historyOfRun, partsOf } from './history.js';
import {
  BUNDLE_FORMAT,
  type BundledRun,
  CHAIN_ENTRY,
  CHECKSUMS_ENTRY,
  DECISIONS_ENTRY,
  evidenceEntries,
  HISTORY_ENTRY,
  MAX_LIST_MIB,
  partEntry,
  REPORT_ENTRY,
  RUN_ENTRY,
  resultEntry,
} from './layout.js';
import { bundleReport } from './report.js';

/** A file to put into the zip. */
export interface Entry {
  name: string;
  path: string;
  sha256: string;
}

export interface Gathered {
  entries: Entry[];
  decisions: number;
  newestSeal: string | null;
}

const fileEntry = async (name: string, path: string): Promise<Entry> => ({ name, path, sha256: await hashFile(path) });

async function textEntry(home: Home, name: string, content: string): Promise<Entry> {
  const path = home.workspaces.scratchFile();
  await writeFile(path, content);
  return fileEntry(name, path);
}

function jsonEntry(home: Home, name: string, value: unknown): Promise<Entry> {
  const text = `${JSON.stringify(value, null, 2)}\n`;
  if (Buffer.byteLength(text) <= MAX_LIST_MIB * 1024 * 1024) return textEntry(home, name, text);
  throw new InputError({
    code: 'bundle_too_large',
    problem: `the bundle's ${name} would be larger than ${MAX_LIST_MIB} MiB`,
    remedy: 'Hand over a copy of the whole home instead, which "daybook backup" makes.',
  });
}

async function evidenceOf(home: Home, names: ReadonlyMap<string, string>): Promise<Entry[]> {
  const evidence: Entry[] = [];
  for (const [sha256, name] of names) {
    // A copy that fails this is not trusted by `open` either.
    await home.evidence.recheck(sha256);
    evidence.push({ name, sha256, path: await home.evidence.open({ name, sha256 }) });
  }
  return evidence;
}

async function resultsOf(
  home: Home,
  run: Run,
  signal?: AbortSignal,
): Promise<{ entries: Entry[]; counts: Record<string, number> }> {
  const folder = home.workspaces.scratchFile();
  await mkdir(folder);
  const output = await replayableOutputOf(home, run);
  const { history } = await jobOf(run).audit();
  const tables = await home.tables.withSession(async (session) => {
    const all = [...output.tables, ...((await history?.tables(home, session, run)) ?? [])];
    await writeOutput(session, { ...output, tables: all }, folder, { format: 'csv' });
    return all;
  }, signal);
  const entries = await Promise.all([
    ...output.attachments.map(({ name }) => fileEntry(name, join(folder, name))),
    ...tables.map(({ name }) => fileEntry(resultEntry(name), join(folder, `${name}.csv`))),
  ]);
  return { entries, counts: Object.fromEntries(tables.map(({ name, count }) => [name, count])) };
}

/** The results, and the log as of the same moment. If somebody decides meanwhile, the results are written again. */
async function resultsWithLog(home: Home, run: Run, signal?: AbortSignal) {
  for (;;) {
    const log = home.store.snapshot(() => ({ chain: home.seals.all(), decisions: decisionRecords(home, run.series) }));
    const results = await resultsOf(home, run, signal);
    if (home.decisions.last(run) === (log.decisions.at(-1)?.position ?? 0)) return { ...log, results };
  }
}

const describeDecisions = (decisions: number): string =>
  `The figures below are as the run found them. ${resultEntry('breaks')} also has the decisions made since, and ` +
  `${resultEntry('decisions')} lists all ${counted(decisions, 'decision')} up to the making of this bundle.`;

export async function gatherEntries(home: Home, run: Run, signal?: AbortSignal): Promise<Gathered> {
  const basis = home.runSeals.basis(run.id);
  const entry = home.seals.find('run', run.id);
  invariant(entry, 'a readable run is sealed');
  const bundled: BundledRun = { format: BUNDLE_FORMAT, run: basis, entry };

  const evidenceNames = evidenceEntries(basis.files);
  const evidence = await evidenceOf(home, evidenceNames);
  const { chain, decisions, results } = await resultsWithLog(home, run, signal);
  const history = await historyOfRun(home, run);
  const report = bundleReport(
    { ...reportOf(home, run), counts: results.counts },
    overviewOf(run, outcomeOf(home, run)),
    evidenceNames,
    decisions.length > 0 ? [describeDecisions(decisions.length)] : [],
  );
  const entries = [
    await textEntry(home, REPORT_ENTRY, report),
    await jsonEntry(home, RUN_ENTRY, bundled),
    await jsonEntry(home, CHAIN_ENTRY, chain),
    await jsonEntry(home, DECISIONS_ENTRY, decisions),
    await jsonEntry(home, HISTORY_ENTRY, history),
    ...results.entries,
    ...evidence,
    ...partsOf(history.checkpoints).map((sha256) => ({
      name: partEntry(sha256),
      path: home.parts.pathOf(sha256),
      sha256,
    })),
  ];
  const checksums = entries.map(({ name, sha256 }) => `${sha256}  ${name}\n`).join('');
  return {
    entries: [...entries, await textEntry(home, CHECKSUMS_ENTRY, checksums)],
    decisions: decisions.length,
    newestSeal: chain.at(-1)?.seal ?? null,
  };
}
