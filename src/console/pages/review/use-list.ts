import { useEffect, useState } from 'preact/hooks';
import type { BreakList } from '../../../library/breaks/list.js';
import { CHANGES, STANDINGS } from '../../../reconcile/breaks/rules/model.js';
import { type Answer, ofRun, useApi, type Wire } from '../../api.js';
import { PAGE_ROWS } from '../../parts/controls.js';
import type { Recorded } from '../../parts/deciding/forms.js';
import type { Row } from '../../parts/deciding/naming.js';
import { currentParams, setParams } from '../../route.js';
import { chosenBreaks } from './filters.js';

export interface ReviewedList {
  answer: Answer<Wire<BreakList>>;
  hasEstimate: boolean;
  /** This page of the list, without those that were just settled. */
  breaks: Row[];
  matching: number;
  /** The break that the address names, wherever it stands, or else the first. */
  selected: Row | undefined;
  isSeeking: boolean;
  onRecorded(recorded: Recorded): void;
}

/** The breaks that the address asks for. One that is settled leaves at once, before the list has been read again. */
export function useReviewedList(run: string): ReviewedList {
  const { offset, outlook, break: wanted } = currentParams();
  // The estimate reads every order, so the list asks for it only to filter by it.
  const hasEstimate = useApi<BreakList['estimate']>(ofRun(run, '/arrivals')).data?.unavailable === null;
  const query = { ...chosenBreaks(), offset, estimate: Boolean(outlook), limit: PAGE_ROWS };
  const answer = useApi<BreakList>(ofRun(run, '/breaks', query));
  const [recent, setRecent] = useState<Recorded[]>([]);

  const list = answer.data;
  const unlisted = recent.filter(({ decisions }) => decisions.some((number) => number > (list?.lastDecision ?? 0)));
  const settled = new Set(unlisted.flatMap((recorded) => recorded.settled));
  const breaks = list?.breaks.filter(({ id }) => !settled.has(id)) ?? [];
  const matching = list ? list.matching - (list.breaks.length - breaks.length) : 0;

  const listed = wanted ? breaks.find(({ id }) => id === wanted) : breaks[0];
  const anywhere = { search: wanted, standing: STANDINGS.join(), change: CHANGES.join(), sort: 'id', limit: 500 };
  const elsewhere = useApi<BreakList>(list && wanted && !listed ? ofRun(run, '/breaks', anywhere) : null);

  // Deciding all of the last page leaves nothing at its offset.
  useEffect(() => {
    if (answer.isLoading || !list || list.breaks.length > 0 || !offset) return;
    const last = Math.max(0, Math.ceil(list.matching / PAGE_ROWS) - 1) * PAGE_ROWS;
    setParams({ offset: last || null }, 'replaceState');
  }, [list]);

  function onRecorded(recorded: Recorded): void {
    setRecent([...unlisted, recorded]);
    answer.reload();
    elsewhere.reload();
  }
  const selected = listed ?? elsewhere.data?.breaks.find(({ id }) => id === wanted);
  return { answer, hasEstimate, breaks, matching, selected, isSeeking: elsewhere.isLoading, onRecorded };
}
