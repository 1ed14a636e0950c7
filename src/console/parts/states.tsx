import type { ComponentChildren, JSX } from 'preact';
import type { Fault } from '../../core/errors.js';
import type { Answer } from '../api.js';
import { withLabels } from '../labels.js';
import { inPlainWords } from '../plain-words.js';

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

/** Where, what, and what to do next. */
const Cause = ({ code, at, problem = '', remedy }: Partial<Fault>): JSX.Element => (
  <>
    {at && <code>{[at.file, at.line && `line ${at.line}`].filter(Boolean).join(', ')}</code>}
    {code === 'bad_query' && problem.includes('\n') ? (
      // It points at a place in the line above, which takes letters of one width and no wrapping.
      // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
      <pre class="verbatim" tabIndex={0}>
        {problem}
      </pre>
    ) : (
      <strong class="sentence">{inPlainWords(problem)}</strong>
    )}
    {remedy && <p class="remedy">{inPlainWords(remedy)}</p>}
  </>
);

export function Problem({ error, onRetry }: ProblemProps): JSX.Element | null {
  if (!error) return null;
  const { others = [], undescribed } = error.fault ?? {};
  const own = error.fault && withLabels(error.fault);
  return (
    <div class="notice bad" role="alert">
      <div>
        <Cause problem={error.message} {...own} />
        {others.map((fault) => (
          <Cause key={`${fault.at?.file} ${fault.problem}`} {...withLabels(fault)} />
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

/** They are warnings, unless they `areNeutral`. */
export function Notices({
  notices,
  areNeutral,
}: {
  notices: readonly string[];
  areNeutral?: boolean;
}): JSX.Element | null {
  if (notices.length === 0) return null;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <ul class={`notice notices ${areNeutral ? '' : 'warn'}`} aria-label="Notices" tabIndex={0}>
      {notices.map((notice) => (
        <li key={notice}>{inPlainWords(notice)}</li>
      ))}
    </ul>
  );
}
