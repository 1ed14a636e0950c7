import { mkdir, readFile, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { DaybookError, messageOf } from '../../core/errors.js';
import type { DecisionRow } from '../../store/decisions.js';
import { hashJson } from '../../store/files.js';
import { BEFORE_FIRST_SEAL, isSound, type SealEntry } from '../../store/seals.js';
import { type DecryptionOptions, decrypt, isEncrypted } from './age.js';
import type { RunHistory } from './history.js';
import {
  type BundledRun,
  CHAIN_ENTRY,
  CHECKSUMS_ENTRY,
  CLOSE_ENTRY,
  CLOSE_FOLDER,
  type CloseManifest,
  DECISIONS_ENTRY,
  HISTORY_ENTRY,
  MAX_LIST_MIB,
  RUN_ENTRY,
} from './layout.js';
import { checkBundledRun, checkChain, checkClose, checkDecisions, checkHistory } from './schema.js';
import { badBundle, type Unpacked, type UnzipOptions, unzip } from './unzip.js';

export interface CarriedRun extends BundledRun {
  /** Nothing in a bundle of daybook 0.1.0. */
  history: RunHistory | undefined;
}

export interface OpenBundle extends CarriedRun {
  file: string;
  /** A folder in which to make a home. Its evidence is there already. */
  homeFolder: string;
  entries: ReadonlyMap<string, Unpacked>;
  /** Oldest first, with the run's own entry among them. It ends before any entry that does not follow from the last. */
  chain: SealEntry[];
  decisions: DecisionRow[];
  close: CloseManifest | undefined;
  /** What was changed after the bundle was made. */
  alterations: string[];
  hasAllEvidence: boolean;
}

/** Unpacks a bundle into an empty folder and checks it. Nothing in it is trusted. */
export async function readBundle(
  file: string,
  folder: string,
  options: UnzipOptions & DecryptionOptions,
): Promise<OpenBundle> {
  const entries = await unpack(file, folder, options);
  const textOf = (name: string): Promise<string> => {
    const entry = entries.get(name);
    if (!entry) throw badBundle(file, `this is not a daybook bundle: it has no ${name}`);
    if (entry.bytes > MAX_LIST_MIB * 1024 * 1024)
      throw badBundle(file, `its ${name} is larger than ${MAX_LIST_MIB} MiB`);
    return readFile(entry.path, 'utf8');
  };
  const parsed = async <Value>(name: string, check: (value: unknown) => Value): Promise<Value> => {
    const text = await textOf(name);
    try {
      return check(JSON.parse(text));
    } catch (error) {
      const cause = error instanceof DaybookError ? error.fault.problem : messageOf(error);
      throw badBundle(file, `its ${name} cannot be used: ${cause}`);
    }
  };

  const { bundled, isSealed } = await parsed(RUN_ENTRY, sealedRun);
  const alterations = checksumFaults(await textOf(CHECKSUMS_ENTRY), entries);
  if (!isSealed) alterations.push(`${RUN_ENTRY} does not match its seal`);

  const hasHistory = bundled.format > 1;
  const listed = hasHistory || entries.has(CHAIN_ENTRY) ? await parsed(CHAIN_ENTRY, checkChain) : [];
  const stated = hasHistory ? listed : [bundled.entry, ...listed];
  const chain = connected(stated, hasHistory ? BEFORE_FIRST_SEAL : bundled.entry.previous);
  const hasOwnEntry = chain.some(({ seal }) => seal === bundled.entry.seal);
  if (isSealed && (chain.length < stated.length || !hasOwnEntry)) alterations.push(`${CHAIN_ENTRY} is not one chain`);

  const isOfClose = [...entries.keys()].some((name) => name === CLOSE_ENTRY || name.startsWith(CLOSE_FOLDER));
  const close = isOfClose ? await parsed(CLOSE_ENTRY, checkClose) : undefined;
  const earlier = close?.earlier;
  if (earlier && !(matchesEntry(earlier) && chain.some(({ seal }) => seal === earlier.entry.seal))) {
    alterations.push(`the earlier run in ${CLOSE_ENTRY} does not match its seal`);
  }

  const homeFolder = join(folder, 'home');
  const missing = await gatherEvidence(
    [...bundled.run.files, ...(earlier?.run.files ?? [])],
    entries,
    join(homeFolder, 'evidence'),
  );
  alterations.push(...missing.map((name) => `the evidence for ${name} is missing or was changed`));
  return {
    ...bundled,
    history: hasHistory ? await parsed(HISTORY_ENTRY, checkHistory) : undefined,
    decisions: hasHistory ? await parsed(DECISIONS_ENTRY, checkDecisions) : [],
    ...{ file, homeFolder, entries, chain, close, alterations },
    hasAllEvidence: missing.length === 0,
  };
}

async function unpack(
  file: string,
  folder: string,
  options: UnzipOptions & DecryptionOptions,
): Promise<Map<string, Unpacked>> {
  if (!(await isEncrypted(file))) return unzip({ path: file, name: file }, folder, options);
  // A zip is read from its end, so it has to be on the disk.
  const path = join(folder, 'decrypted.zip');
  await decrypt(file, path, options);
  const entries = await unzip({ path, name: file }, folder, options);
  await rm(path);
  return entries;
}

const matchesEntry = ({ run, entry }: BundledRun): boolean =>
  isSound(entry) && JSON.parse(entry.content).basis === hashJson(run);

const sealedRun = (stated: unknown): { bundled: BundledRun; isSealed: boolean } => ({
  bundled: checkBundledRun(stated),
  isSealed: matchesEntry(stated as BundledRun),
});

/** The entries up to the first that is changed, or does not follow from the one before it. */
function connected(entries: readonly SealEntry[], start: string): SealEntry[] {
  const broken = entries.findIndex((entry, index) => {
    const before = entries[index - 1] ?? { seal: start, position: entry.position - 1 };
    return entry.previous !== before.seal || entry.position !== before.position + 1 || !isSound(entry);
  });
  return entries.slice(0, broken === -1 ? undefined : broken);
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
  files: BundledRun['run']['files'],
  entries: ReadonlyMap<string, Unpacked>,
  folder: string,
): Promise<string[]> {
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const copies = [...entries].filter(([name]) => name.startsWith('evidence/'));
  const byHash = new Map(copies.map(([, copy]) => [copy.sha256, copy]));
  for (const [sha256, { path }] of byHash) await rename(path, join(folder, sha256));
  const missing = files.filter((file) => byHash.get(file.sha256)?.bytes !== file.bytes);
  return [...new Set(missing.map((file) => file.name))];
}
