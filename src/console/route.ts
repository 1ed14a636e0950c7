import { useLayoutEffect, useState } from 'preact/hooks';
import { keepPositions, notePosition, scrollWhenLoaded } from './scrolling.js';

// All that a page shows follows from its address, so any view can be shared.

export type Params = Record<string, string | number | boolean | null | undefined>;

export function withQuery(path: string, params: Params): string {
  const given = Object.entries(params).filter(([, value]) => (value ?? '') !== '' && value !== false);
  const query = new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString();
  return query ? `${path}?${query}` : path;
}

export const currentParams = (): Record<string, string | undefined> =>
  Object.fromEntries(new URLSearchParams(location.search));

/** Each id has a page of its own, although all of them share a path. */
const pageOf = ({ pathname, search }: URL | Location): string =>
  pathname === '/trace' ? `${pathname} ${new URLSearchParams(search).get('id')}` : pathname;

export function go(address: string, how: 'pushState' | 'replaceState' = 'pushState'): void {
  const isNewPage = pageOf(new URL(address, location.href)) !== pageOf(location);
  notePosition();
  history[how]({ top: isNewPage ? 0 : scrollY }, '', address);
  dispatchEvent(new Event('popstate'));
  if (!isNewPage) return;
  scrollWhenLoaded(0);
  document.querySelector('main')?.focus({ preventScroll: true });
}

/** Changes some of the page's parameters. Other rows then match, so it returns to the first of them. */
export function setParams(changes: Params, how?: 'replaceState'): void {
  go(withQuery(location.pathname, { ...currentParams(), offset: null, ...changes }), how);
}

function followLink(event: MouseEvent): void {
  const link = (event.target as Element).closest('a');
  const opensElsewhere = event.metaKey || event.ctrlKey || event.shiftKey || event.altKey;
  if (!link?.getAttribute('href')?.startsWith('/') || opensElsewhere) return;
  event.preventDefault();
  go(link.href);
}

/** Renders again whenever the address changes, and follows the console's own links without a reload. */
export function useAddress(): void {
  const [, setAddress] = useState(location.href);
  useLayoutEffect(() => {
    addEventListener('popstate', () => setAddress(location.href));
    addEventListener('click', followLink);
    keepPositions();
  }, []);
}

/** What a link says in order to stay with this page's run: its job if the page follows one, or else the run. */
export function sameRun(run: string): Params {
  const params = currentParams();
  return params.job && !params.run ? { job: params.job } : { run };
}

/** `source` says what has the id, such as `order`, since an order and a payment can both be called `1`. */
export const tracePath = (run: string, id: string, source?: string): string =>
  withQuery('/trace', { ...sameRun(run), id, source });
