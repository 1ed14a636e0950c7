import type { ComponentChildren, JSX } from 'preact';
import type { Fault } from '../../core/errors.js';
import type { Answer } from '../api.js';

export const Loading = ({ what = 'Loading' }: { what?: string }): JSX.Element => (
  <p class="loading" role="status">
    {what}…
  </p>
);

export const Empty = ({ title, children }: { title: string; children?: ComponentChildren }): JSX.Element => (
  <div class="empty">
    <strong>{title}</strong>
    {children && <p>{children}</p>}
  </div>
);

interface ProblemProps {
  error: { message: string; fault?: Fault | undefined } | null | undefined;
  onRetry?: () => void;
}

/** The API names its parameters, and a reader knows them by the labels on the form. */
const LABELS: Record<string, string> = {
  dateOrder: '"Date order":',
  decimalMark: '"Decimal mark":',
  inputTimezone: '"Zone of times that state none"',
  orderKey: '"Order key"',
};

const withFieldLabels = (remedy: string): string =>
  remedy.replace(/\b[a-z]+[A-Z][a-z]+\b/g, (word) => LABELS[word] ?? word);

/** Where, what, and what to do next. */
const Cause = ({ at, problem, remedy }: Partial<Fault>): JSX.Element => (
  <>
    {at && <code>{[at.file, at.line && `line ${at.line}`].filter(Boolean).join(', ')}</code>}
    <strong class="sentence">{problem}</strong>
    {remedy && <p class="remedy">{withFieldLabels(remedy)}</p>}
  </>
);

export function Problem({ error, onRetry }: ProblemProps): JSX.Element | null {
  if (!error) return null;
  const { others = [], undescribed } = error.fault ?? {};
  return (
    <div class="notice bad" role="alert">
      <div>
        <Cause problem={error.message} {...error.fault} />
        {others.map((fault) => (
          <Cause key={`${fault.at?.file} ${fault.problem}`} {...fault} />
        ))}
        {undescribed && <p class="remedy">More files cannot be used: {undescribed}.</p>}
      </div>
      {onRetry && (
        <button type="button" onClick={onRetry}>
          Try again
        </button>
      )}
    </div>
  );
}

interface LoadedProps<Data> {
  answer: Answer<Data>;
  children(data: Data): ComponentChildren;
}

export function Loaded<Data>({ answer, children }: LoadedProps<Data>): JSX.Element {
  if (answer.error) return <Problem error={answer.error} onRetry={answer.reload} />;
  if (answer.data === undefined) return <Loading />;
  return (
    <div class="loaded" aria-busy={answer.isLoading}>
      {children(answer.data)}
    </div>
  );
}

export function Notices({ notices }: { notices: readonly string[] }): JSX.Element | null {
  if (notices.length === 0) return null;
  return (
    <ul class="notice warn notices">
      {notices.map((notice) => (
        <li key={notice}>{notice}</li>
      ))}
    </ul>
  );
}
