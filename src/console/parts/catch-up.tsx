import type { JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { plural } from '../../core/words.js';
import type { CatchUpState } from '../../server/catch-up.js';
import { type Answer, ofRun, post, useApi, type Wire } from '../api.js';
import { currentParams, setParams } from '../route.js';
import { useIsOperator } from '../session.js';
import { ActionButton } from './controls.js';
import { useShowLatest } from './run-scope.js';
import { Problem } from './states.js';

export type CatchUp = Answer<Wire<CatchUpState>>;

/** Follows the run that takes in new decisions, and moves the page to it once it has completed. */
export function useCatchUp(run: string): CatchUp {
  const answer = useApi<CatchUpState>(ofRun(run, '/catch-up'), {
    againIn: ({ isUnderWay }) => (isUnderWay ? 500 : 5000),
  });
  const showLatest = useShowLatest();
  const state = answer.isLoading ? undefined : answer.data;
  // A link to an older run must go on showing that run.
  const awaitedFor = useRef<string | undefined>(undefined);
  if (state?.isUnderWay) awaitedFor.current = run;

  useEffect(() => {
    if (!state || state.run === run || awaitedFor.current !== run) return;
    awaitedFor.current = undefined;
    const { run: fixed, offset } = currentParams();
    if (fixed) setParams({ run: state.run, offset }, 'replaceState');
    else showLatest();
  }, [state?.run]);
  return answer;
}

/** Says when the figures lack some decisions. */
export function CatchUpStatus({ run, catchUp }: { run: string; catchUp: CatchUp }): JSX.Element {
  const { waiting = 0, isUnderWay, failure } = catchUp.data ?? {};
  const isOperator = useIsOperator();
  const ask = (): Promise<void> => post(ofRun(run, '/catch-up')).then(catchUp.reload);
  return (
    <div class="catch-up" role="status">
      {waiting > 0 && isUnderWay && (
        <span class="updating">Updating the figures with {plural(waiting, 'decision')}…</span>
      )}
      {waiting > 0 && !isUnderWay && (
        <>
          <span>The figures do not have {plural(waiting, 'decision')} yet.</span>
          {isOperator && <ActionButton work={ask}>Update the figures</ActionButton>}
          <Problem error={failure} />
        </>
      )}
    </div>
  );
}
