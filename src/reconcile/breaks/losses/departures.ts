import { integers, type Relation, sql, unionAll } from '../../../core/sql.js';
import type { Session } from '../../../duckdb/session.js';
import type { Home } from '../../../store/home.js';
import type { ManifestFile } from '../../../store/manifests.js';
import type { Run } from '../../../store/runs.js';
import { bankOf } from '../../bank/stored.js';
import { DESTINATIONS } from '../../rules/exports/entries.js';
import type { ReconcileSettings } from '../../settings.js';
import { hasSettlement, isExport, type ParsedFile, parsedFiles } from '../../stored/deliveries.js';
import { findingsOf, layerOf } from '../../stored/layers.js';
import { cutoffOf } from '../history/earlier.js';
import {
  countedIn,
  decided,
  newcomers,
  notHeldByAlias,
  notHeldById,
  notHeldByTwin,
  notHeldInTotal,
} from '../rules/losses/held.js';
import { creditsAmong, creditsAsEntries, listedRows, matteringAt } from '../rules/losses/rows.js';

/** How a run's files differ from those of a run before it. A file that changed is both removed and added. */
export interface Departure {
  from: Run<ReconcileSettings>;
  to: Run<ReconcileSettings>;
  /** Files of `from`. */
  removed: ManifestFile[];
  /** Files of `to`, like those that were kept. */
  added: ManifestFile[];
  kept: ManifestFile[];
}

const contentOf = ({ role, sha256 }: ManifestFile): string => `${role}:${sha256}`;

/** Files are compared by their bytes, so neither a new name nor new rules or settings make one leave. */
export function departureBetween(home: Home, from: Departure['from'], to: Departure['to']): Departure {
  const [before, now] = [home.manifests.files(from.id), home.manifests.files(to.id)];
  const [had, has] = [new Set(before.map(contentOf)), new Set(now.map(contentOf))];
  return {
    from,
    to,
    removed: before.filter((file) => !has.has(contentOf(file))),
    added: now.filter((file) => !had.has(contentOf(file))),
    kept: now.filter((file) => had.has(contentOf(file))),
  };
}

/** Looks for rows in the files that a run has now. */
export class RowSearch {
  readonly #home: Home;
  readonly #session: Session;
  readonly #departure: Departure;

  constructor(home: Home, session: Session, departure: Departure) {
    this.#home = home;
    this.#session = session;
    this.#departure = departure;
  }

  /**
   * The rows of the removed files that mattered and that no file holds now, each with its `role` and `file`. Deleting
   * an unreadable row puts it right, unless its file left or lost money too.
   */
  async vanished(): Promise<Relation | undefined> {
    const { from, to, removed, added, kept } = this.#departure;
    const rows = await this.#rowsOf(from, removed);
    if (!rows) return undefined;
    const names = new Set([...added, ...kept].map(({ name }) => name));
    const files = sql`
      SELECT unnest(${removed.map(({ position }) => position)}) AS position, unnest(${removed.map(({ role }) => role)}) AS role,
        unnest(${removed.map(({ name }) => name)}) AS file, unnest(${removed.map(({ name }) => !names.has(name))}) AS has_left`;
    const sought = sql`FROM ${matteringAt(rows, cutoffOf(from))} JOIN ${files} USING (position)`;
    const inEarnest = (left: Relation): Relation =>
      sql`FROM ${left} QUALIFY has_left OR bool_or(is_money) OVER (PARTITION BY position)`;

    // Most often a file has only grown, and the search ends with the first step.
    let left = await this.#keep(inEarnest(await this.#notIn(sought, added)));
    const unchanged = left && (await this.#rowsOf(to, kept));
    if (left && unchanged) left = await this.#keep(notHeldById(left, decided(unchanged)));
    left &&= await this.#notUnderOtherIds(left, [...added, ...kept], { wasCounted: false });
    return left && this.#keep(inEarnest(left));
  }

  /** Those of the records that were lost before which no added file has brought back. */
  async stillLost(lost: Relation): Promise<Relation | undefined> {
    const { added } = this.#departure;
    if (added.length === 0) return lost;
    const left = await this.#keep(await this.#notIn(lost, added));
    return left && this.#notUnderOtherIds(left, added, { wasCounted: true });
  }

  async #notIn(sought: Relation, files: readonly ManifestFile[]): Promise<Relation> {
    const present = await this.#rowsOf(this.#departure.to, files);
    return present ? notHeldById(sought, present) : sought;
  }

  /** Only processors' exports and bank statements give one record several ids. */
  async #notUnderOtherIds(
    sought: Relation,
    files: readonly ManifestFile[],
    { wasCounted }: { wasCounted: boolean },
  ): Promise<Relation | undefined> {
    const { from, to } = this.#departure;
    const earlier = await this.#rowsOf(from, this.#home.manifests.files(from.id), hasSettlement);
    const present = await this.#rowsOf(to, files, hasSettlement);
    if (!earlier && !present) return sought;

    const { repeated } = await findingsOf(this.#home, layerOf(this.#home, from.id));
    const counted = wasCounted ? sought : countedIn(sought, repeated);
    if (!present) return this.#keep(counted);
    const left = await this.#keep(notHeldInTotal(notHeldByAlias(counted, decided(present)), present));
    const candidates = earlier ? newcomers(present, earlier, repeated) : sql`FROM ${present} WHERE is_money`;
    return left && this.#keep(notHeldByTwin(left, candidates));
  }

  /** Nothing, if there are no rows. */
  async #keep(rows: Relation): Promise<Relation | undefined> {
    const kept = await this.#session.materialize(rows);
    return (await this.#session.hasRows(kept)) ? kept : undefined;
  }

  /** The rows of some of a run's files, each with its file's `position`. Nothing, if they have none. */
  async #rowsOf(
    run: Departure['to'],
    files: readonly ManifestFile[],
    isWanted: (file: ParsedFile) => boolean = () => true,
  ): Promise<Relation | undefined> {
    if (files.length === 0) return undefined;
    const parsed = parsedFiles(this.#home, run.id);
    const wanted = files
      .map(({ position }) => ({ position, checkpoint: parsed[position] as ParsedFile }))
      .filter(({ checkpoint }) => isWanted(checkpoint));
    const parts: Relation[] = [];
    // daybook 0.1.0 stored a bank statement as `credits`.
    for (const table of [...DESTINATIONS, 'credits'] as const) {
      const having = wanted.filter(({ checkpoint }) => checkpoint.tables[table]?.rows);
      if (having.length === 0) continue;
      const checkpoints = having.map(({ checkpoint }) => checkpoint);
      const columnsDiffer = checkpoints.some(isExport);
      const stored = await this.#home.checkpoints.readNumbered(checkpoints, table, { columnsDiffer });
      const rows = table === 'credits' ? creditsAsEntries(stored, run.request.settings.timezone) : stored;
      const positions = integers(having.map(({ position }) => position));
      parts.push(sql`SELECT * EXCLUDE piece, ${positions}[piece + 1] AS position FROM ${listedRows(rows, table)}`);
    }
    const statements = wanted.filter(({ checkpoint }) => checkpoint.tables.bank_lines?.rows);
    if (statements.length > 0) {
      const { listings } = await bankOf(this.#home, this.#session, parsed);
      const credits = creditsAmong(
        listings,
        statements.map(({ position }) => position),
      );
      const rows = listedRows(creditsAsEntries(credits, run.request.settings.timezone), 'credits');
      parts.push(sql`SELECT * EXCLUDE piece, piece AS position FROM ${rows}`);
    }
    return parts.length > 0 ? unionAll(parts) : undefined;
  }
}
