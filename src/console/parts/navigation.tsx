import type { JSX } from 'preact';
import { useContext, useEffect, useRef, useState } from 'preact/hooks';
import { DaybookError } from '../../core/errors.js';
import type { PagePath } from '../../server/page-paths.js';
import { call } from '../api.js';
import { currentParams, go, type Params, withQuery } from '../route.js';
import { Session } from '../session.js';
import { ActionButton, onSubmit, Select } from './controls.js';

/** The month's work comes first, in the order in which it is done. */
const LINKS: { path: PagePath; label: string; keepsRun?: boolean }[] = [
  { path: '/', label: 'Today' },
  { path: '/breaks', label: 'Breaks', keepsRun: true },
  { path: '/bank', label: 'Bank', keepsRun: true },
  { path: '/settlement', label: 'Settlement', keepsRun: true },
  { path: '/close', label: 'Close', keepsRun: true },
  { path: '/tables', label: 'Tables', keepsRun: true },
  { path: '/compare', label: 'Compare', keepsRun: true },
  { path: '/query', label: 'Query', keepsRun: true },
  { path: '/audit', label: 'Audit', keepsRun: true },
  { path: '/runs', label: 'Runs' },
];

const THEMES = { system: 'Auto', light: 'Light', dark: 'Dark' };

function ThemeChoice(): JSX.Element {
  const [theme, setTheme] = useState(localStorage.getItem('theme') ?? 'system');
  useEffect(() => {
    document.documentElement.dataset.theme = theme;
    localStorage.setItem('theme', theme);
  }, [theme]);
  return (
    <div class="row">
      <span class="quiet">Theme</span>
      <Select label="Theme" value={theme} options={THEMES} onChange={setTheme} />
    </div>
  );
}

function IdSearch({ scope }: { scope: Params }): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => {
    function focusOnSlash(event: KeyboardEvent): void {
      if (event.key !== '/' || (event.target as Element).closest('input, textarea, select')) return;
      event.preventDefault();
      input.current?.select();
    }
    addEventListener('keydown', focusOnSlash);
    return () => removeEventListener('keydown', focusOnSlash);
  }, []);
  return (
    <form class="find" onSubmit={onSubmit(({ text }) => go(withQuery('/trace', { ...scope, search: text?.trim() })))}>
      <input ref={input} name="text" type="search" placeholder="Find an order" aria-label="Find an order" required />
      <kbd>/</kbd>
    </form>
  );
}

function stillSignedIn(cause: DaybookError): never {
  throw new DaybookError({ ...cause.fault, problem: `you are still signed in, because ${cause.fault.problem}` });
}

export function Navigation(): JSX.Element {
  const { role, person } = useContext(Session);
  const [, section] = location.pathname.split('/');
  const { job, run } = currentParams();
  const scope = { job, run };
  const signOut = (): Promise<void> =>
    call('/session', { method: 'DELETE' }).then(() => location.reload(), stillSignedIn);
  return (
    <header class="side">
      <a class="skip" href="#main">
        Skip to the page
      </a>
      <a class="brand" href="/">
        <img src="/assets/icon.svg" alt="" /> daybook
      </a>
      <IdSearch scope={scope} />
      <nav aria-label="Pages">
        {LINKS.map(({ path, label, keepsRun }) => (
          <a
            key={path}
            href={withQuery(path, keepsRun ? scope : {})}
            aria-current={`/${section}` === path ? 'page' : undefined}
          >
            {label}
          </a>
        ))}
      </nav>
      <div class="side-foot">
        {person && <strong class="person">{person}</strong>}
        {role === 'reader' && <span class="badge">Read-only</span>}
        <ActionButton work={signOut}>Sign out</ActionButton>
        <ThemeChoice />
      </div>
    </header>
  );
}
