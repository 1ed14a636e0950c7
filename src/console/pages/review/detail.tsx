import type { JSX } from 'preact';
import { hasEnded } from '../../../reconcile/breaks/rules/model.js';
import { BreakCard, type BreakProps, isSettled } from '../../parts/deciding/break-card.js';
import type { Row } from '../../parts/deciding/naming.js';
import { CardHeading } from '../../parts/layout.js';
import { Loaded } from '../../parts/states.js';
import { Story } from '../../parts/story/index.js';
import { useStory } from '../../parts/story/use-story.js';
import { Links, Suggestions, Versions } from './options.js';

/** A break's id always leads to its story, but the id of its record leads there in half the time. */
function toldBy({ id, source, subject, kind, change }: Row): [id: string, source?: string] {
  const isOfRecord = ['order', 'capture', 'refund'].includes(source) && kind !== 'invalid_id' && !hasEnded(change);
  return isOfRecord ? [subject, source] : [id];
}

/** The selected break, with what daybook offers for it, and its story down to the rows of the files. */
export function BreakDetail(props: BreakProps & { assignees: string[] }): JSX.Element {
  const { run, each, decide } = props;
  const story = useStory(run.id, ...toldBy(each));
  const options = { run, each, decide: isSettled(each) ? undefined : decide };
  return (
    <CardHeading.Provider value="h3">
      <BreakCard {...props} hasKeys />
      {each.standing !== 'decided' && <Suggestions {...options} />}
      <Versions {...options} />
      <Loaded answer={story}>
        {(told) => (
          <>
            <Links {...options} story={told} />
            <Story story={told} />
          </>
        )}
      </Loaded>
    </CardHeading.Provider>
  );
}
