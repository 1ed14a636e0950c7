import type { Page, PagesTitle } from '../../files/read/pages.js';
import type { Layout } from '../layouts/layout.js';

/** The first line of a file of pages. With the pages, it is all that reading them depends on. */
export interface Title extends PagesTitle {
  /** The time from which records were wanted, in ISO 8601. */
  since: string;
  /** The zone of the account's days. */
  timezone?: string;
  /** Shopify's records of money that a gateway or a bank handled count too. */
  hasAllTransactions?: boolean;
}

export type Cells = Record<string, string | number | null | undefined>;

export interface PulledRow {
  cells: Cells;
  /** The object in the page that the row is made from. */
  original: unknown;
}

/** How an API's pages become the rows of a report, so that its records have the ids that they have in a download. */
export interface PulledReport {
  layout: Layout;
  /** The lists whose pages it reads. */
  lists: readonly string[];
  columns: readonly string[];
  /** Gives a function that takes the file's pages in turn. */
  reader(title: Title): (page: Page) => PulledRow[];
}

export const jsonOf = <Body>({ body }: Pick<Page, 'body'>): Body => JSON.parse(body.toString());
