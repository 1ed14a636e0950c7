import type { JSX } from 'preact';
import type { Explanation } from '../../../audit/index.js';
import { ofRun, useApi } from '../../api.js';
import { BreakCard, type BreakProps, isSettled } from '../../parts/deciding/break-card.js';
import { CardHeading } from '../../parts/layout.js';
import { Loaded } from '../../parts/states.js';
import { Story } from '../../parts/story/index.js';
import { Links, Suggestions, Versions } from './options.js';

/** The selected break, with what daybook offers for it, and its story down to the rows of the files. */
export function BreakDetail(props: BreakProps & { assignees: string[] }): JSX.Element {
  const { run, each, decide } = props;
  const story = useApi<Explanation>(ofRun(run.id, '/explain', { id: each.id }));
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
