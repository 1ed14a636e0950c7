import type { JSX } from 'preact';
import { monthInWords } from '../../../core/plain-time.js';
import { plural } from '../../../core/words.js';
import { Card } from '../../parts/layout.js';
import { Loading, Notices, Problem } from '../../parts/states.js';
import { useIsOperator } from '../../session.js';
import { ofPeriods } from './addresses.js';
import { Balances } from './balances.js';
import { type Check, type Checking, useCheck } from './check.js';
import { Checklist } from './checklist.js';
import { SignedForm } from './signed-form.js';

interface OpenProps {
  job: string;
  name: string | null;
  period: string;
  next: string | null;
  latestRun: string;
  onChange(): void;
}

function whatStops({ obstacles }: Check, { isLoading, error }: Checking): string | false {
  if (isLoading) return 'The month is being checked.';
  if (error) return 'The month could not be checked.';
  const stopping = obstacles.find(({ code }) => code !== 'open_breaks');
  if (!stopping) return false;
  return stopping.code === 'opening_unknown'
    ? 'Give the opening balances first.'
    : 'Deal with what is marked red above.';
}

export function OpenMonth({ job, name, period, next, latestRun, onChange }: OpenProps): JSX.Element {
  const checking = useCheck(job, period, latestRun);
  const { data: check, error, isLoading, given, give, reload } = checking;
  const isOperator = useIsOperator();
  const month = monthInWords(period);
  if (!check) {
    // What was typed on an earlier visit may be what is refused.
    const retry = (): void => (Object.keys(given.opening).length > 0 ? give({ opening: {} }) : reload());
    return error ? <Problem error={error} onRetry={retry} /> : <Loading what="Checking the month" />;
  }

  const { preview, lastDecision, obstacles } = check;
  const openBreaks = preview?.openBreaks.count ?? 0;
  return (
    <>
      <Card title={`To close ${month}`}>
        <div class="stack" aria-busy={isLoading}>
          <Checklist {...checking} check={check} job={job} name={name} next={next} />
          <Problem error={error} />
        </div>
      </Card>
      {/* Without their opening balances, the closing ones would be wrong. */}
      {preview && !obstacles.some(({ code }) => code === 'opening_unknown') && <Balances rows={preview.balances} />}
      {preview && <Notices notices={preview.notes} areNeutral />}
      {preview && isOperator && (
        <Card title="Close the month" about="Its figures, your name and the time are sealed.">
          <SignedForm
            verb={`Close ${month}`}
            path={ofPeriods(job, period, 'close')}
            body={{ ...given, lastDecision }}
            asksWhy={openBreaks > 0 && `Why can it be closed over ${plural(openBreaks, 'open break')}?`}
            stoppedBy={whatStops(check, checking)}
            onDone={onChange}
            onRefusal={reload}
          />
        </Card>
      )}
    </>
  );
}
