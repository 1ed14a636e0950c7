import type { ComponentChildren, JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import { words } from '../words.js';

interface Titled {
  title: string;
  about?: ComponentChildren;
  actions?: ComponentChildren;
  children?: ComponentChildren;
}

export function Page({ title, about, actions, children }: Titled): JSX.Element {
  useEffect(() => {
    document.title = `${title} · daybook`;
  }, [title]);
  return (
    <>
      <header class="heading">
        <div>
          <h1>{title}</h1>
          {about && <p>{about}</p>}
        </div>
        <div class="row">{actions}</div>
      </header>
      {children}
    </>
  );
}

export const Card = ({ title, about, actions, children }: Titled): JSX.Element => (
  <section class="card">
    <header class="heading">
      <div>
        <h3>{title}</h3>
        {about && <p>{about}</p>}
      </div>
      {actions && <div class="row">{actions}</div>}
    </header>
    {children}
  </section>
);

export interface Figure {
  label: string;
  value: ComponentChildren;
  href?: string;
}

export const Figures = ({ figures }: { figures: Figure[] }): JSX.Element => (
  <dl class="figures">
    {figures.map(({ label, value, href }) => (
      <div key={label}>
        <dt>{label}</dt>
        <dd>{href ? <a href={href}>{value}</a> : value}</dd>
      </div>
    ))}
  </dl>
);

const TONES = {
  good: /^(completed|paid|attributed|counted|closed|matched|resolved|accepted|identical)$/,
  busy: /^(running|waiting|new|in_transit|expected)$/,
  warn: /^(silent|cancelled|unpaid|(under|over)_captured|late|dispute_open|ambiguous|left_out|not_yet_.*)$/,
  bad: /^(failed|reversed|credited_twice|missed|differs|overdue|gone|rejected|dispute_lost|over_refunded|refund_before_capture|(missing|invalid|unmatched|conflicting).*|.*(mismatch|_missing|_differs))$/,
};

/** A status in words. Its colour only helps the eye. */
export function Badge({ label }: { label: string }): JSX.Element {
  const [tone = ''] = Object.entries(TONES).find(([, pattern]) => pattern.test(label)) ?? [];
  return <span class={`badge ${tone}`}>{words(label)}</span>;
}
