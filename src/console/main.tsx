import './styles/index.css';
import { type JSX, render } from 'preact';
import { useEffect, useErrorBoundary } from 'preact/hooks';
import { hasCode } from '../core/errors.js';
import { isPagePath, type PagePath, runInPath } from '../server/page-paths.js';
import type { SessionInfo } from '../server/sessions.js';
import { SIGNED_OUT, useApi } from './api.js';
import { AuditPage } from './pages/audit.js';
import { BankPage } from './pages/bank/index.js';
import { ClosePage } from './pages/close/index.js';
import { ComparePage } from './pages/compare.js';
import { NewRunPage } from './pages/new-run/index.js';
import { QueryPage } from './pages/query.js';
import { ReviewPage } from './pages/review/index.js';
import { RunPage } from './pages/run.js';
import { RunsPage } from './pages/runs.js';
import { SettlementPage } from './pages/settlement.js';
import { linkedToken, SignIn } from './pages/sign-in.js';
import { TablesPage } from './pages/tables.js';
import { TodayPage } from './pages/today.js';
import { TracePage } from './pages/trace.js';
import { Page } from './parts/layout.js';
import { Navigation } from './parts/navigation.js';
import { Empty, Loaded, Problem } from './parts/states.js';
import { useAddress } from './route.js';
import { Session } from './session.js';

const PAGES: Record<PagePath, () => JSX.Element> = {
  '/': TodayPage,
  '/runs': RunsPage,
  '/breaks': ReviewPage,
  '/bank': BankPage,
  '/tables': TablesPage,
  '/trace': TracePage,
  '/settlement': SettlementPage,
  '/close': ClosePage,
  '/compare': ComparePage,
  '/audit': AuditPage,
  '/query': QueryPage,
  '/new': NewRunPage,
};

function CurrentPage({ path }: { path: string }): JSX.Element {
  const [error, reset] = useErrorBoundary();
  if (error) return <Problem error={error} onRetry={reset} />;
  const Known = isPagePath(path) && PAGES[path];
  if (Known) return <Known />;
  const run = runInPath(path);
  if (run) return <RunPage id={run} />;
  return (
    <Page title="Not found">
      <Empty title="There is no such page">
        <a href="/">Go to Today</a>
      </Empty>
    </Page>
  );
}

function App(): JSX.Element {
  useAddress();
  const session = useApi<SessionInfo>('/session');
  useEffect(() => addEventListener(SIGNED_OUT, session.reload), []);
  if (linkedToken() !== null || hasCode(session.error, 'token_needed')) return <SignIn onDone={session.reload} />;
  return (
    <Loaded answer={session}>
      {(info) => (
        <Session.Provider value={info}>
          <div class="shell">
            <Navigation />
            <main id="main" tabIndex={-1}>
              <CurrentPage key={location.pathname} path={location.pathname} />
            </main>
          </div>
        </Session.Provider>
      )}
    </Loaded>
  );
}

render(<App />, document.body.appendChild(document.createElement('div')));
