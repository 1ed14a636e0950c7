// The pages of a pull that has not ended. A pull that was killed simply starts again: it asks the same questions in the
// same order, and the journal answers those that it has. So no source needs code for resuming, but what it asks may
// depend only on its settings, its cursor and earlier answers.
import { existsSync } from 'node:fs';
import { open, rm, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { type Page, type PlacedPage, pageBytes, pagesIn, titleBytes, titleOf } from '../files/read/pages.js';
import { PULLED_REPORTS, type PulledReportName } from '../sources/pulled/index.js';
import type { Title } from '../sources/pulled/report.js';
import { makeFolderDurably, syncToDisk } from '../store/files.js';

export type Question = Pick<Page, 'list' | 'request' | 'about'>;
export type Answer = Pick<Page, 'status' | 'answeredAt' | 'body'>;

export class Journal {
  /** How many pages were fetched, and how many were there from an earlier attempt. */
  readonly counts = { fetched: 0, resumed: 0 };
  /** The server's time at the last page that was fetched. */
  fetchedAt: number | undefined;
  readonly #path: string;
  readonly #title: { pull: string };
  #earlier: Generator<PlacedPage> | undefined;
  /** The offset after the last page of this attempt. Zero while the file has yet to be started. */
  #end = 0;

  /** `pull` is a hash of all that the questions depend on. Pages that were kept under another are dropped. */
  constructor(path: string, pull: string) {
    this.#path = path;
    this.#title = { pull };
    if (!existsSync(path) || (titleOf(path) as { pull?: string } | undefined)?.pull !== pull) return;
    this.#earlier = pagesIn(path);
    this.#end = titleBytes(this.#title).length;
  }

  /** The page is on the disk when this returns. */
  async page(question: Question, ask: () => Promise<Answer>): Promise<Page> {
    const kept = this.#earlier?.next().value;
    if (kept?.request === question.request) {
      this.#end = kept.end;
      this.counts.resumed++;
      // Heartbeats must go on through a long journal.
      await setImmediate();
      return kept;
    }
    this.close();
    const page = { ...question, ...(await ask()) };
    await this.#append(pageBytes(page));
    this.counts.fetched++;
    this.fetchedAt = Date.parse(page.answeredAt);
    return page;
  }

  /** Writes a file of the pages of one report, and of the other lists that led to them. Gives its number of records. */
  async copyTo(
    path: string,
    title: Title & { report: PulledReportName },
    otherLists: readonly string[],
  ): Promise<number> {
    const { lists, reader } = PULLED_REPORTS[title.report];
    const rowsOf = reader(title);
    const [pages, end] = [pagesIn(this.#path), this.#end];
    let records = 0;
    function* content(): Generator<Buffer> {
      yield titleBytes(title);
      for (const page of pages) {
        if (page.end > end) return;
        if (lists.includes(page.list) && page.status === 200) records += rowsOf(page).length;
        if (lists.includes(page.list) || otherLists.includes(page.list)) yield pageBytes(page);
      }
    }
    // Unlike a pipeline, this closes the file before it reports a failure.
    await writeFile(path, content(), { mode: 0o600 });
    return records;
  }

  close(): void {
    this.#earlier?.return(undefined);
    this.#earlier = undefined;
  }

  async discard(): Promise<void> {
    this.close();
    await rm(this.#path, { force: true });
  }

  async #append(bytes: Buffer): Promise<void> {
    if (this.#end === 0) await this.#start();
    const file = await open(this.#path, 'a');
    try {
      await file.truncate(this.#end);
      await file.appendFile(bytes);
      await file.datasync();
    } finally {
      await file.close();
    }
    this.#end += bytes.length;
  }

  async #start(): Promise<void> {
    const title = titleBytes(this.#title);
    makeFolderDurably(dirname(this.#path), 0o700);
    await writeFile(this.#path, title, { mode: 0o600 });
    await syncToDisk(dirname(this.#path));
    this.#end = title.length;
  }
}
