import { accessSync, constants, existsSync, statfsSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { chainDamage, historyOf } from '../audit/verify/chain.js';
import { groupDigits } from '../core/digits.js';
import { withHome } from '../runs/with-home.js';
import { type Home, homeExists, STORE_FILE } from '../store/home.js';
import { withoutPruning } from '../store/pruning-lock.js';
import { fine, problem, type Verdict, warning } from './finding.js';

const MIB = 1024 ** 2;
const LEAST_FREE = 64 * MIB;
const AMPLE_FREE = 1024 * MIB;
// A run keeps a copy of its inputs, and writes checkpoints, their cache and its output.
const BYTES_PER_INPUT_BYTE = 4;
/** By the numbers that Linux gives them. */
const NETWORK_FILE_SYSTEMS = new Map([
  [0x6969, 'NFS'],
  [0x517b, 'SMB'],
  [0xfe534d42, 'SMB'],
  [0xff534d42, 'SMB'],
]);
const VERIFY = 'Run "daybook verify" to see how to recover.';

const mebibytes = (bytes: number): string => `${groupDigits(Math.floor(bytes / MIB))} MiB`;
const nearestExisting = (path: string): string => (existsSync(path) ? path : nearestExisting(dirname(path)));

export function checkHome(home: string): Verdict[] {
  const folder = nearestExisting(home);
  if (!statSync(folder).isDirectory()) return [problem(`${folder} is a file`, 'Name a folder with --home.')];
  accessSync(folder, constants.W_OK | constants.X_OK);

  const network = process.platform === 'linux' && NETWORK_FILE_SYSTEMS.get(statfsSync(folder).type);
  if (network) {
    return [problem(`${home} is on ${network}, where SQLite's locks do not work`, 'Move it to a local disk.')];
  }
  if (!homeExists(home)) return [fine(`${home} (the first job makes it)`)];

  const exposed = [STORE_FILE, 'evidence'].map((name) => join(home, name)).filter(isOpenToOthers);
  if (exposed.length === 0 || !isOpenToOthers(home)) return [fine(home)];
  return [warning(`other users can read ${exposed.join(' and ')}`, 'Run "chmod go-rwx" on each.')];
}

const isOpenToOthers = (path: string): boolean => existsSync(path) && (statSync(path).mode & 0o077) !== 0;

function freeBytes(home: string): number {
  const { bavail, bsize } = statfsSync(nearestExisting(home));
  return bavail * bsize;
}

function makeRoom(home: string): string {
  return `Free some space. ${join(home, 'cache')} is safe to delete, and "daybook prune" removes old runs.`;
}

export function checkDisk(home: string): Verdict[] {
  const free = freeBytes(home);
  if (free >= AMPLE_FREE) return [fine(`${mebibytes(free)} free`)];
  const verdict = free < LEAST_FREE ? problem : warning;
  return [verdict(`only ${mebibytes(free)} free`, makeRoom(home))];
}

/** Only what is quick however large the store: `verify` reads every byte. */
export async function checkStore(path: string): Promise<Verdict[]> {
  if (!homeExists(path)) return [fine('none yet')];
  return withHome({ home: path }, async (home) => {
    const verdicts = [...(await withoutPruning(home, async () => [...damageIn(home)])), ...warningsAbout(home)];
    const runs = groupDigits(home.runs.completedIds().length);
    return verdicts.length > 0 ? verdicts : [fine(`completed runs: ${runs}; their chain of seals is unbroken`)];
  });
}

function* damageIn(home: Home): Generator<Verdict> {
  const [broken] = chainDamage(historyOf(home), []);
  if (broken) yield problem(broken.problem, VERIFY);
  const missing = home.manifests.contents().filter((sha256) => !existsSync(home.evidence.pathOf(sha256)));
  if (missing.length > 0) yield problem(`stored input files are missing: ${groupDigits(missing.length)}`, VERIFY);
}

function* warningsAbout(home: Home): Generator<Verdict> {
  for (const path of [...home.workspaces.leftovers(), ...home.publisher.leftovers()]) {
    yield warning(`an earlier command left ${path}, which daybook cannot remove`, 'Delete it.');
  }
  const [latest] = home.runs.list({ limit: 1 });
  if (!latest) return;
  if (latest.status === 'failed') {
    const remedy = `"daybook show ${latest.id}" gives the cause, and "daybook retry ${latest.id}" continues it.`;
    yield warning(`the latest run, ${latest.id}, failed`, remedy);
  }
  const needed = BYTES_PER_INPUT_BYTE * home.manifests.files(latest.id).reduce((sum, { bytes }) => sum + bytes, 0);
  if (needed > freeBytes(home.path)) {
    yield warning(`another run like the latest may need ${mebibytes(needed)}, more than is free`, makeRoom(home.path));
  }
}
