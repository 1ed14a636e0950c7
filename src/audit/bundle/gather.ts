import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { InputError, invariant } from '../../core/errors.js';
import { monthInWords } from '../../core/plain-time.js';
import { counted } from '../../core/words.js';
import { writeOutput } from '../../files/write/output.js';
import { jobOf, outcomeOf, overviewOf, replayableOutputOf } from '../../jobs/index.js';
import type { AuditOptions } from '../../runs/options.js';
import { readableRun } from '../../runs/readable-run.js';
import { reportOf } from '../../runs/report.js';
import { type Close, closesBefore } from '../../store/closes.js';
import type { DecisionRow } from '../../store/decisions.js';
import { hashFile } from '../../store/files.js';
import type { Home } from '../../store/home.js';
import type { Run } from '../../store/runs.js';
import type { SealEntry } from '../../store/seals.js';
import { historyOfRun, partsOf } from './history.js';
import {
  BUNDLE_FORMAT,
  type BundledRun,
  CHAIN_ENTRY,
  CHECKSUMS_ENTRY,
  CLOSE_ENTRY,
  CLOSE_FOLDER,
  type CloseManifest,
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

interface Results {
  entries: Entry[];
  counts: Record<string, number>;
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

async function resultsOf(home: Home, run: Run, signal?: AbortSignal): Promise<Results> {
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
async function resultsWithLog(
  home: Home,
  run: Run,
  signal?: AbortSignal,
): Promise<{ chain: SealEntry[]; decisions: DecisionRow[]; results: Results }> {
  for (;;) {
    const log = home.store.snapshot(() => ({ chain: home.seals.all(), decisions: home.decisions.rowsOf(run.series) }));
    const results = await resultsOf(home, run, signal);
    if (home.decisions.last(run) === (log.decisions.at(-1)?.position ?? 0)) return { ...log, results };
  }
}

const describeDecisions = (decisions: number): string =>
  `The figures below are as the run found them. ${resultEntry('breaks')} also has the decisions made since, and ` +
  `${resultEntry('decisions')} lists all ${counted(decisions, 'decision')} up to the making of this bundle.`;

function bundledRun(home: Home, { id }: Run): BundledRun {
  const entry = home.seals.find('run', id);
  invariant(entry, 'a readable run is sealed');
  return { format: BUNDLE_FORMAT, run: home.runSeals.basis(id), entry };
}

/** What a close adds to the bundle of its run. */
interface CloseExtras {
  entries: Entry[];
  files: BundledRun['run']['files'];
  parts: string[];
  paragraphs: string[];
}

const NO_CLOSE: CloseExtras = { entries: [], files: [], parts: [], paragraphs: [] };

async function extrasOf(home: Home, close: Close, options: AuditOptions): Promise<CloseExtras> {
  const { filesOfClose, postingsBehind } = await import('./close.js');
  const last = closesBefore(home.decisions, close).at(-1);
  const lastRun = last && (await readableRun(home, last.run, options));
  const earlier = lastRun && { ...bundledRun(home, lastRun), history: await historyOfRun(home, lastRun) };
  const manifest: CloseManifest = { decision: close.position, earlier };
  const written = [...(await filesOfClose(home, close, options))].map(([name, path]) =>
    fileEntry(CLOSE_FOLDER + name, path),
  );
  return {
    entries: [await jsonEntry(home, CLOSE_ENTRY, manifest), ...(await Promise.all(written))],
    files: earlier?.run.files ?? [],
    parts: [...(await postingsBehind(home, close)), ...partsOf(earlier?.history.checkpoints ?? [])],
    paragraphs: [
      `This is the close of ${monthInWords(close.subject)}, by ${close.by}. The month's pack and journal are in ` +
        `${CLOSE_FOLDER}. The figures below are those of its run, and count from the start of the books.`,
      `The close's seal: ${close.seal}`,
    ],
  };
}

export async function gatherEntries(
  home: Home,
  { run, close }: { run: Run; close: Close | undefined },
  options: AuditOptions,
): Promise<Gathered> {
  const bundled = bundledRun(home, run);
  const extras = close ? await extrasOf(home, close, options) : NO_CLOSE;
  const evidenceNames = evidenceEntries([...bundled.run.files, ...extras.files]);
  const evidence = await evidenceOf(home, evidenceNames);
  const { chain, decisions, results } = await resultsWithLog(home, run, options.signal);
  const history = await historyOfRun(home, run);
  const report = bundleReport(
    { ...reportOf(home, run), counts: results.counts },
    overviewOf(run, outcomeOf(home, run)),
    evidenceNames,
    [...extras.paragraphs, ...(decisions.length > 0 ? [describeDecisions(decisions.length)] : [])],
  );
  const parts = [...new Set([...partsOf(history.checkpoints), ...extras.parts])];
  const entries = [
    await textEntry(home, REPORT_ENTRY, report),
    ...extras.entries,
    await jsonEntry(home, RUN_ENTRY, bundled),
    await jsonEntry(home, CHAIN_ENTRY, chain),
    await jsonEntry(home, DECISIONS_ENTRY, decisions),
    await jsonEntry(home, HISTORY_ENTRY, history),
    ...results.entries,
    ...evidence,
    ...parts.map((sha256) => ({ name: partEntry(sha256), path: home.parts.pathOf(sha256), sha256 })),
  ];
  const checksums = entries.map(({ name, sha256 }) => `${sha256}  ${name}\n`).join('');
  return {
    entries: [...entries, await textEntry(home, CHECKSUMS_ENTRY, checksums)],
    decisions: decisions.length,
    newestSeal: chain.at(-1)?.seal ?? null,
  };
}
