import { type ComponentChildren, createContext, type JSX } from 'preact';
import { useContext, useEffect } from 'preact/hooks';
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

/** The heading of the cards inside. It is `h3` where they stand under a heading other than the page's. */
export const CardHeading = createContext<'h2' | 'h3'>('h2');

/** Among `.columns`, one that `isWhole` takes a row to itself. */
export function Card({ title, about, actions, isWhole, children }: Titled & { isWhole?: boolean }): JSX.Element {
  const Heading = useContext(CardHeading);
  return (
    <section class={isWhole ? 'card whole' : 'card'}>
      <header class="heading">
        <div>
          <Heading>{title}</Heading>
          {about && <p>{about}</p>}
        </div>
        {actions && <div class="row">{actions}</div>}
      </header>
      {children}
    </section>
  );
}

export interface Figure {
  label: string;
  value: ComponentChildren;
  href?: string;
  /** It shows that something is wrong. */
  isFlagged?: boolean;
}

/** A figure that leads somewhere is a link together with its label, which names it and makes it large enough to touch. */
export const Figures = ({ figures }: { figures: Figure[] }): JSX.Element => (
  <ul class="figures">
    {figures.map(({ label, value, href, isFlagged }) => {
      const content = (
        <>
          <small>{label}</small> <b class={isFlagged ? 'flagged' : undefined}>{value}</b>
        </>
      );
      return <li key={label}>{href ? <a href={href}>{content}</a> : content}</li>;
    })}
  </ul>
);

const TONES = {
  good: /^(completed|paid|attributed|counted|closed|matched|resolved|accepted|identical)$/,
  busy: /^(running|waiting|new|in_transit|expected)$/,
  warn: /^(silent|unexplained|cancelled|unpaid|(under|over)_captured|late|dispute_open|ambiguous|left_out|not_yet_.*)$/,
  bad: /^(failed|reversed|credited_twice|missed|differs|overdue|gone|rejected|dispute_lost|over_refunded|refund_before_capture|(missing|invalid|unmatched|conflicting).*|.*(mismatch|_missing|_differs))$/,
};

export const toneOf = (label: string): string =>
  Object.entries(TONES).find(([, pattern]) => pattern.test(label))?.[0] ?? '';

/** A status in words. Its colour only helps the eye. */
export const Badge = ({ label }: { label: string }): JSX.Element => (
  <span class={`badge ${toneOf(label)}`}>{words(label)}</span>
);
