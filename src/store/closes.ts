// A close is an entry of the log of decisions, and so is sealed like any other.
import type { Decision, Decisions } from './decisions.js';

export type Close = Decision<'close'>;
export type Reopening = Decision<'reopen'>;

/** Every close of a job, oldest first, each with what reopened it. */
export function closesOf(decisions: Decisions, series: string): { close: Close; reopening: Reopening | undefined }[] {
  const reopenings = decisions.list({ series, kind: 'reopen' });
  return decisions
    .list({ series, kind: 'close' })
    .map((close) => ({ close, reopening: reopenings.find(({ details }) => details.close === close.position) }));
}

/** The closes that were not reopened, oldest first. Their months follow each other. */
export const standingCloses = (decisions: Decisions, series: string): Close[] =>
  closesOf(decisions, series).flatMap(({ close, reopening }) => (reopening ? [] : close));

/** The closes on which one rests, oldest first, whether or not they have been reopened since. */
export function closesBefore(decisions: Decisions, close: Close): Close[] {
  const all = new Map(decisions.list({ series: close.series, kind: 'close' }).map((each) => [each.position, each]));
  const before: Close[] = [];
  for (let each = all.get(close.details.previous); each; each = all.get(each.details.previous)) before.unshift(each);
  return before;
}

/** The runs and the parts that every close of the home rests on, a reopened one too. */
export function keptByCloses(decisions: Decisions): { runs: Set<string>; parts: Set<string> } {
  const closes = decisions.list({ kind: 'close' });
  return { runs: new Set(closes.map(({ run }) => run)), parts: new Set(closes.map(({ details }) => details.postings)) };
}
