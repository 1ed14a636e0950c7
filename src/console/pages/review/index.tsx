import type { JSX } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { BreakList } from '../../../library/breaks/list.js';
import type { TitledRun } from '../../../server/results.js';
import type { Wire } from '../../api.js';
import { CatchUpStatus, useCatchUp } from '../../parts/catch-up.js';
import { useDesk } from '../../parts/deciding/desk.js';
import type { DecisionForm, Recorded } from '../../parts/deciding/forms.js';
import { inCurrencies } from '../../parts/deciding/naming.js';
import { KeyButton, useKeys } from '../../parts/keys.js';
import { RunScope } from '../../parts/run-scope.js';
import { Empty, Loading, Problem } from '../../parts/states.js';
import { Verdict } from '../../parts/verdict.js';
import { currentParams, sameRun, withQuery } from '../../route.js';
import { useIsOperator } from '../../session.js';
import { BreakDetail } from './detail.js';
import { chosenBreaks, Filters, LOG, type View, Views } from './filters.js';
import { BreakRows, type Ticks } from './list.js';
import { DecisionLog } from './log.js';
import { movesFrom, nextAfter, select } from './moving.js';
import { useReviewedList } from './use-list.js';

/** Ticks last for as long as the same breaks are listed. */
function useTicks(): Ticks & { clear(): void } {
  const [ids, setIds] = useState<readonly string[]>([]);
  const clear = (): void => setIds([]);
  useEffect(clear, [JSON.stringify([chosenBreaks(), currentParams().offset])]);
  function toggle(some: readonly string[]): void {
    const others = ids.filter((id) => !some.includes(id));
    setIds(some.every((id) => ids.includes(id)) ? others : [...others, ...some]);
  }
  return { ids, toggle, clear };
}

function Review({ shownRun }: { shownRun: TitledRun }): JSX.Element {
  const run = shownRun.id;
  const { view = 'open', break: wanted } = currentParams();
  const { answer, hasEstimate, breaks, matching, selected, isSeeking, onRecorded } = useReviewedList(run);
  const list = answer.data;
  const atStake = inCurrencies(list?.tally.money.open ?? {});
  const catchUp = useCatchUp(run);
  const ticks = useTicks();
  const isOperator = useIsOperator();
  const pane = useRef<HTMLElement>(null);
  const desk = useDesk({ run, lastDecision: list?.lastDecision }, (recorded) => {
    onRecorded(recorded);
    catchUp.reload();
  });
  useKeys();

  // The story before may have been read to its end.
  useLayoutEffect(() => {
    if (wanted && pane.current && pane.current.getBoundingClientRect().top < 0) pane.current.scrollIntoView();
  }, [wanted]);

  function decideSelected(form: DecisionForm): void {
    if (!selected) return;
    const afterwards = (recorded: Recorded): void =>
      select(form.staysOnBreak ? selected.id : nextAfter(selected, breaks, recorded)?.id);
    desk.decide(form, { afterwards, ifUndone: () => select(selected.id) });
  }
  function afterBulk(): void {
    ticks.clear();
    select(undefined);
  }
  const place = breaks.findIndex(({ id }) => id === selected?.id);
  const { toPrevious, toNext } = movesFrom(place, breaks, matching);

  const detail = (shown: Wire<BreakList>): JSX.Element => (
    <section ref={pane} class="stack break-detail" aria-label="Selected break">
      <div class="row moves">
        <button type="button" class="back" onClick={() => select(undefined)}>
          Back to the list
        </button>
        <KeyButton shortcut="K" label="Previous break" onClick={toPrevious}>
          Previous
        </KeyButton>
        <KeyButton shortcut="J" label="Next break" onClick={toNext}>
          Next
        </KeyButton>
        {isOperator && selected && place >= 0 && (
          <span class="wide-only">
            <KeyButton shortcut="X" onClick={() => ticks.toggle([selected.id])}>
              {ticks.ids.includes(selected.id) ? 'Untick' : 'Tick'}
            </KeyButton>
          </span>
        )}
      </div>
      {selected && (
        <BreakDetail
          key={selected.id}
          {...{ run: shownRun, each: selected, assignees: shown.assignees }}
          decide={isOperator ? decideSelected : undefined}
        />
      )}
      {!selected &&
        (isSeeking || catchUp.data?.isUnderWay ? <Loading /> : <Empty title="This run has no such break" />)}
    </section>
  );

  function content(shown: Wire<BreakList>): JSX.Element {
    if (view === LOG) {
      const decide = isOperator ? desk.decide : undefined;
      return <DecisionLog {...{ run, zone: shown.timezone, lastDecision: shown.lastDecision, decide }} />;
    }
    const isFiltered = shown.matching === 0 && shown.tally[view as View] > 0;
    const none = (
      <Empty title={isFiltered ? 'No breaks match these filters' : 'There are no breaks here'}>
        {view === 'open' && !isFiltered && !shown.nothingReconciled && (
          <a href={withQuery('/close', sameRun(run))}>Go on to the close</a>
        )}
      </Empty>
    );
    return (
      <>
        <Filters list={shown} hasEstimate={hasEstimate} />
        <div class="panes" aria-busy={answer.isLoading}>
          {breaks.length > 0 && (
            <BreakRows
              {...{ run, breaks, matching, selected: selected?.id, assignees: shown.assignees }}
              ticks={isOperator ? ticks : undefined}
              decide={(form) => desk.decide(form, { afterwards: afterBulk })}
            />
          )}
          {(wanted || selected) && detail(shown)}
          {breaks.length === 0 && !wanted && (matching > 0 ? <Loading /> : none)}
        </div>
      </>
    );
  }

  return (
    <div class={`stack review ${wanted && view !== LOG ? 'has-selection' : ''}`}>
      <div class="heading">
        <div class="row">
          {list && <Verdict {...list} />}
          {atStake && <span class="quiet">{atStake} at stake</span>}
        </div>
        <CatchUpStatus run={run} catchUp={catchUp} />
      </div>
      <Views run={run} tally={list?.tally} />
      <Problem error={answer.error} onRetry={answer.reload} />
      {list ? content(list) : !answer.error && <Loading />}
      {desk.view}
    </div>
  );
}

export const ReviewPage = (): JSX.Element => (
  <RunScope title="Breaks" about="What does not reconcile, and needs a person." reconciliations="only">
    {(run) => <Review shownRun={run} />}
  </RunScope>
);
