import type { ComponentChildren, JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import type { LiveRun, TitledRun } from '../../server/api/views.js';
import { type Answer, ofRun, useApi, type Wire } from '../api.js';
import { isReconciliation } from '../jobs.js';
import { currentParams, go, setParams, withQuery } from '../route.js';
import { runTitle } from '../words.js';
import { Select } from './controls.js';
import { Page } from './layout.js';
import { Empty, Loaded, Loading } from './states.js';

export interface RunList {
  runs: TitledRun[];
  matching: number;
}

export const useCompletedRuns = (): Answer<Wire<RunList>> => useApi<RunList>('/runs?status=completed&limit=500');

export const runOptions = (runs: readonly TitledRun[]): [string, string][] =>
  runs.map((run) => [run.id, runTitle(run)]);

interface ScopeProps {
  title: string;
  about: string;
  /** Whether the page suits no other kind of run, or suits them too but opens on a reconciliation. */
  reconciliations?: 'only' | 'first';
  /** The parameters that still mean something in another run. */
  keeps?: string[];
  children(run: Wire<LiveRun>): ComponentChildren;
}

/**
 * A page about one completed run. By default that is the newest whose cutoff has come, and the address then says which
 * it was.
 */
export function RunScope({ title, about, reconciliations, keeps = [], children }: ScopeProps): JSX.Element {
  const params = currentParams();
  const list = useCompletedRuns();
  const fits = (run: TitledRun): boolean => reconciliations !== 'only' || isReconciliation(run);
  const runs = list.data?.runs.filter(fits) ?? [];
  const real = runs.filter(({ cutoff }) => cutoff === null || Date.parse(cutoff) <= Date.now());
  const preferred = reconciliations && real.find(isReconciliation);
  const id = params.run ?? (preferred ?? real[0] ?? runs[0])?.id;
  const view = useApi<LiveRun>(id ? ofRun(id) : null);
  useEffect(() => {
    if (id && !params.run) setParams({ run: id, offset: params.offset }, 'replaceState');
  }, [id, params.run]);

  function choose(run: string): void {
    go(withQuery(location.pathname, { run, ...Object.fromEntries(keeps.map((name) => [name, params[name]])) }));
  }
  function content(run: Wire<LiveRun>): ComponentChildren {
    if (view.isLoading) return <Loading />;
    if (!fits(run)) return <Empty title="This run is not a reconciliation">Choose another above.</Empty>;
    if (run.status === 'completed') return children(run);
    return (
      <Empty title="This run has no results">
        <a href={`/runs/${run.id}`}>See where it stands</a>
      </Empty>
    );
  }

  const unlisted = view.data && !runs.some((run) => run.id === view.data?.id) ? [view.data] : [];
  const picker = (
    <Select label="Run" value={view.data?.id} options={runOptions([...unlisted, ...runs])} onChange={choose} />
  );
  const nothing = (): JSX.Element => (
    <Empty title={`No ${reconciliations === 'only' ? 'reconciliation' : 'run'} has completed yet`}>
      <a href="/">Start from Today</a>
    </Empty>
  );
  return (
    <Page title={title} about={about} actions={id && picker}>
      {id ? <Loaded answer={view}>{content}</Loaded> : <Loaded answer={list}>{nothing}</Loaded>}
    </Page>
  );
}
