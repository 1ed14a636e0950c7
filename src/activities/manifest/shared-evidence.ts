import { extname } from 'node:path';
import type { Evidence } from '../../store/evidence.js';
import type { KeptFile } from '../../store/manifests.js';
import { areVersions, type FileSample, SAMPLE_BYTES, sampleOf } from './file-sample.js';

type Files = readonly KeptFile[];

// Two shops may well have one bank account, panel or calendar.
const SUPPORTING_ROLES = ['bank', 'panel', 'calendar'];
// Of the files that differ, this many of the largest are compared by their rows.
const FILES_SAMPLED = 16;

const bytesOf = (files: Files): number => files.reduce((sum, { bytes }) => sum + bytes, 0);

function isMostly(files: Files, shared: ReadonlySet<KeptFile>): boolean {
  const found = files.filter((file) => shared.has(file));
  return found.length > files.length / 2 && bytesOf(found) > bytesOf(files) / 2;
}

/** Judges from their files whether two runs are about the same books. */
export class SharedEvidence {
  readonly #evidence: Evidence;
  readonly #samples = new Map<string, FileSample | undefined>();

  constructor(evidence: Evidence) {
    this.#evidence = evidence;
  }

  /** Most of one run's files are the other's too, and nothing shows that they are two shops. */
  areOneJob(oneRun: Files, otherRun: Files): boolean {
    const one = oneRun.filter((file) => this.#isTelling(file));
    const other = otherRun.filter((file) => this.#isTelling(file));
    const shared = this.#sharedBy(one, other);
    return (isMostly(one, shared) || isMostly(other, shared)) && !this.#haveOwnOrders(one, other, shared);
  }

  /** A file with only a header is the same in every shop. */
  #isTelling(file: KeptFile): boolean {
    if (SUPPORTING_ROLES.includes(file.role)) return false;
    return file.bytes > SAMPLE_BYTES || this.#sample(file)?.head.length !== 0;
  }

  /** The files of either run that the other has too: with the same bytes, at the same path, or grown. */
  #sharedBy(one: Files, other: Files): Set<KeptFile> {
    const foundIn = (files: Files, others: Files): KeptFile[] => {
      const known = new Set(others.flatMap(({ sha256, path }) => [sha256, path]));
      return files.filter(({ sha256, path }) => known.has(sha256) || known.has(path));
    };
    const shared = new Set([...foundIn(one, other), ...foundIn(other, one)]);
    const largestLeft = (files: Files): KeptFile[] =>
      files
        .filter((file) => !shared.has(file))
        .sort((first, second) => second.bytes - first.bytes)
        .slice(0, FILES_SAMPLED);

    const counterparts = largestLeft(other);
    for (const file of largestLeft(one)) {
      const version = counterparts.find((counterpart) => this.#areVersions(file, counterpart));
      if (version) shared.add(file).add(version);
    }
    return shared;
  }

  /** Two shops may share a processor's account, but never their orders. */
  #haveOwnOrders(one: Files, other: Files, shared: ReadonlySet<KeptFile>): boolean {
    const kindsOf = (files: Iterable<KeptFile>): Set<string> =>
      new Set([...files].flatMap((file) => this.#kindOfOrders(file) ?? []));
    const [sharedKinds, otherKinds] = [kindsOf(shared), kindsOf(other)];
    return [...kindsOf(one)].some((kind) => otherKinds.has(kind) && !sharedKinds.has(kind));
  }

  /** Any kind of download may be the one that lists the orders. Its header tells it from the other kinds. */
  #kindOfOrders(file: KeptFile): string | undefined {
    if (file.role === 'order') return file.role;
    if (file.role !== 'input') return undefined;
    const header = this.#sample(file)?.firstLine;
    return header === undefined || /^[{[]/.test(header) ? extname(file.name) : header;
  }

  #areVersions(one: KeptFile, other: KeptFile): boolean {
    const [first, second] = [this.#sample(one), this.#sample(other)];
    return first !== undefined && second !== undefined && areVersions(first, second);
  }

  #sample({ sha256, bytes }: KeptFile): FileSample | undefined {
    if (!this.#samples.has(sha256)) this.#samples.set(sha256, sampleOf(this.#evidence.pathOf(sha256), bytes));
    return this.#samples.get(sha256);
  }
}
