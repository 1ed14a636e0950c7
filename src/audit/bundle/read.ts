import { mkdir, readFile, rename } from 'node:fs/promises';
import { join } from 'node:path';
import { DaybookError, messageOf } from '../../core/errors.js';
import { hashJson } from '../../store/files.js';
import { isSound, type SealEntry } from '../../store/seals.js';
import { type BundledRun, CHAIN_ENTRY, CHECKSUMS_ENTRY, RUN_ENTRY } from './layout.js';
import { checkBundledRun, checkChain } from './schema.js';
import { badBundle, type Unpacked, type UnzipOptions, unzip } from './unzip.js';

export interface OpenBundle extends BundledRun {
  /** The run's files, each under its hash. */
  evidenceFolder: string;
  entries: ReadonlyMap<string, Unpacked>;
  /** What was changed after the bundle was made. */
  alterations: string[];
  hasAllEvidence: boolean;
  /** The entries that the bundle says came after the run's. */
  laterEntries(): Promise<SealEntry[]>;
}

const MAX_LIST_BYTES = 64 * 1024 * 1024;

/** Unpacks a bundle into an empty folder and checks it. Nothing in it is trusted. */
export async function openBundle(file: string, folder: string, options: UnzipOptions): Promise<OpenBundle> {
  const entries = await unzip(file, folder, options);
  const textOf = (name: string): Promise<string> => {
    const entry = entries.get(name);
    if (!entry) throw badBundle(file, `this is not a daybook bundle: it has no ${name}`);
    if (entry.bytes > MAX_LIST_BYTES) throw badBundle(file, `its ${name} is larger than 64 MiB`);
    return readFile(entry.path, 'utf8');
  };
  const { bundled, isSealed } = parseRun(file, await textOf(RUN_ENTRY));
  const alterations = checksumFaults(await textOf(CHECKSUMS_ENTRY), entries);
  if (!isSealed) alterations.push(`${RUN_ENTRY} does not match its seal`);

  const evidenceFolder = join(folder, 'evidence');
  const missing = await gatherEvidence(bundled, entries, evidenceFolder);
  alterations.push(...missing.map((name) => `the evidence for ${name} is missing or was changed`));
  const laterEntries = async (): Promise<SealEntry[]> =>
    entries.has(CHAIN_ENTRY) ? parseChain(file, await textOf(CHAIN_ENTRY)) : [];
  return { ...bundled, evidenceFolder, entries, alterations, hasAllEvidence: missing.length === 0, laterEntries };
}

function parseChain(file: string, text: string): SealEntry[] {
  try {
    return checkChain(JSON.parse(text));
  } catch (error) {
    throw badBundle(file, `its ${CHAIN_ENTRY} cannot be used: ${messageOf(error)}`);
  }
}

function parseRun(file: string, text: string): { bundled: BundledRun; isSealed: boolean } {
  try {
    const stated = JSON.parse(text);
    const bundled = checkBundledRun(stated);
    const isSealed = isSound(bundled.entry) && JSON.parse(bundled.entry.content).basis === hashJson(stated.run);
    return { bundled, isSealed };
  } catch (error) {
    const cause = error instanceof DaybookError ? error.fault.problem : messageOf(error);
    throw badBundle(file, `its ${RUN_ENTRY} cannot be used: ${cause}`);
  }
}

function checksumFaults(list: string, entries: ReadonlyMap<string, Unpacked>): string[] {
  const lines = list.split('\n').filter(Boolean);
  const listed = new Map(lines.map((line) => [line.slice(66), line.slice(0, 64)]));
  const names = new Set([...listed.keys(), ...entries.keys()].filter((name) => name !== CHECKSUMS_ENTRY));
  return [...names].flatMap((name) => {
    if (!entries.has(name)) return `${name} is missing`;
    if (!listed.has(name)) return `${name} is not in ${CHECKSUMS_ENTRY}`;
    return listed.get(name) === entries.get(name)?.sha256 ? [] : `${name} does not match its checksum`;
  });
}

/** Moves the evidence into a folder as a home has it, and gives the names of the files that are not there. */
async function gatherEvidence(
  { run }: BundledRun,
  entries: ReadonlyMap<string, Unpacked>,
  folder: string,
): Promise<string[]> {
  await mkdir(folder);
  const copies = [...entries].filter(([name]) => name.startsWith('evidence/'));
  const byHash = new Map(copies.map(([, copy]) => [copy.sha256, copy]));
  for (const [sha256, { path }] of byHash) await rename(path, join(folder, sha256));
  return run.files.filter((file) => byHash.get(file.sha256)?.bytes !== file.bytes).map((file) => file.name);
}
