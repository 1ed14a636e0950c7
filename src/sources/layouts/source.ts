import { type Layout, type ReportTraits, TEST_GATEWAY } from './layout.js';

/** A processor, shop or carrier whose files daybook reads. */
export interface SourceDefinition {
  /** Its id, as its layouts, the result tables and `quietDays` have it. */
  processor: string;
  /** In a sentence: "Stripe". */
  name: string;
  /** How shops name it as an order's gateway: a pattern for the whole cell, in lower case. */
  asGateway?: RegExp;
  /** How banks name it as the sender of a payout: a pattern for a word of the line, in lower case. */
  asSender?: RegExp;
  /** Of two that fit a file equally well, the first is taken. */
  layouts: readonly Layout[];
}

/** The sources that a run knows. Where two could claim a file or a gateway, the first does. */
export type KnownSources = readonly SourceDefinition[];

/** What parsing stores of the layout that read a file. It is plain JSON. */
export interface Report extends ReportTraits {
  report: string;
  processor: string;
  sourceName: string;
  hasBatches: boolean;
  /** It is a shop's list of its orders, as they were on the day of the download. */
  isSnapshot: boolean;
  /** Its rows may state a running balance. */
  statesBalance?: true;
}

export const layoutsOf = (sources: KnownSources): Layout[] => sources.flatMap(({ layouts }) => layouts);

export function reportOf(layout: Layout, sources: KnownSources): Report {
  const { report, processor, isJournal, namesPayouts, isUnbatched, listsWholePayments, unpairedRemedy } = layout;
  return {
    report,
    processor,
    sourceName: sources.find((source) => source.processor === processor)?.name ?? processor,
    hasBatches: layout.fields.batch !== undefined,
    isSnapshot: layout.snapshotTimes !== undefined,
    ...(layout.fields.balance && { statesBalance: true }),
    ...(isJournal && { isJournal }),
    ...(namesPayouts && { namesPayouts }),
    ...(isUnbatched && { isUnbatched }),
    ...(listsWholePayments && { listsWholePayments }),
    ...(unpairedRemedy && { unpairedRemedy }),
  };
}

/** The ids of the reports that have a trait, after an empty one, so that the list is never empty in SQL. */
export const reportsThat = (reports: readonly Report[], trait: keyof Report): string[] => [
  '',
  ...new Set(reports.filter((report) => report[trait]).map(({ report }) => report)),
];

/** The processor behind each name that a layout's `gateway` cell may hold. */
export function gatewaysOf({ testGateway }: Layout, sources: KnownSources): [processor: string, names: RegExp][] {
  const patterns = [...sources, { processor: TEST_GATEWAY, asGateway: testGateway }];
  return patterns.flatMap(({ processor, asGateway }) => (asGateway ? [[processor, asGateway]] : []));
}

/** "Stripe, Adyen or PayPal". */
export function sourcesInWords(sources: KnownSources): string {
  const names = [...new Set(sources.map(({ name }) => name))];
  return [names.slice(0, -1).join(', '), names.at(-1)].filter(Boolean).join(' or ');
}
