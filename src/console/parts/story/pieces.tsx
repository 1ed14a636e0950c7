// What the stories of all kinds of record are made from.
import type { ComponentChildren, JSX } from 'preact';
import type { Explanation } from '../../../audit/index.js';
import type { Fate } from '../../../reconcile/explain/fates.js';
import type { Origin } from '../../../steps/origin.js';
import type { Wire } from '../../api.js';
import { amountOf, exactTime, money, words } from '../../words.js';
import { IdLink } from '../ids.js';
import { Badge, Card, type Figure } from '../layout.js';
import { columnTitle } from '../records.js';

export type StoryOf<Kind> = { story: Extract<Wire<Explanation>, { kind: Kind }> };

export const SourceRow = ({ file, line, text, sha256 }: Origin): JSX.Element => (
  <figure class="source">
    <figcaption>
      <span>
        {file}, line {line}
      </span>
      <span title={`The file's SHA-256: ${sha256}`}>SHA-256 {sha256.slice(0, 12)}</span>
    </figcaption>
    <pre>{text.trimEnd()}</pre>
  </figure>
);

/** The run whose ids a story links to, and the zone of its times. */
type Telling = Pick<Wire<Explanation>, 'run' | 'timezone' | 'id'>;

interface EventProps {
  story: Telling;
  entry: Fate & Origin & { kind: string; record_id: string | null; currency: string | null; source?: string | null };
  minor: string | null;
  times: Record<string, string | null>;
}

export function Event({ story, entry, minor, times }: EventProps): JSX.Element {
  const { kind, record_id, source = kind, currency, outcome, label, rule } = entry;
  const zone = story.timezone ?? 'UTC';
  const known = Object.entries(times).flatMap(([what, at]) => (at ? `${what} ${exactTime(at, zone)} ${zone}` : []));
  return (
    <li class={outcome}>
      <div class="row">
        <strong>
          {words(kind)}{' '}
          {record_id && record_id !== story.id ? <IdLink run={story.run} id={record_id} source={source} /> : record_id}
        </strong>
        <Badge label={outcome} />
        {outcome !== 'counted' && label !== outcome && <Badge label={label} />}
        <b class="end">
          {minor !== null && (currency ? amountOf({ amount: minor, currency }) : `${minor} minor units`)}
        </b>
      </div>
      <small>{known.join(' · ')}</small>
      <p class="sentence">{rule}</p>
      <SourceRow {...entry} />
    </li>
  );
}

interface TimelineProps {
  about: string;
  actions?: ComponentChildren;
  children: ComponentChildren;
}

export const Timeline = ({ about, actions, children }: TimelineProps): JSX.Element => (
  <Card title="Timeline" about={about} actions={actions}>
    <ol class="timeline">{children}</ol>
  </Card>
);

/** A figure for each of some `_minor` columns that has a value. */
export function amounts<Name extends string>(
  row: Record<`${Name}_minor`, string | null> & { currency: string },
  names: Name[],
): Figure[] {
  return names.flatMap((name) => {
    const minor = row[`${name}_minor`] as string | null;
    const label = `${columnTitle(`${name}_minor`)}, ${row.currency}`;
    return minor === null
      ? []
      : { label, value: money(minor, row.currency), isFlagged: name === 'difference' && minor !== '0' };
  });
}
