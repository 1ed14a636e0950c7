// The browser restores a position before the page has fetched what was there, so the console does that itself.

const GIVE_UP_MS = 5000;

let stopRestoring = (): void => {};

/** Keeps the position with the current entry of the browser's history. */
export const notePosition = (): void => history.replaceState({ top: scrollY }, '');

/** Scrolls to `top` as soon as the page is long enough, unless the reader moves first. */
export function scrollWhenLoaded(top: number): void {
  stopRestoring();
  const over = new AbortController();
  const growth = new ResizeObserver(() => scrollTo(0, top));
  const timer = setTimeout(() => stopRestoring(), GIVE_UP_MS);
  stopRestoring = () => {
    growth.disconnect();
    clearTimeout(timer);
    over.abort();
  };
  for (const input of ['wheel', 'pointerdown', 'keydown']) {
    addEventListener(input, stopRestoring, { signal: over.signal });
  }
  scrollTo(0, top);
  if (top > 0) growth.observe(document.body);
}

export function keepPositions(): void {
  history.scrollRestoration = 'manual';
  const restore = (): void => scrollWhenLoaded(history.state?.top ?? 0);
  addEventListener('scrollend', notePosition);
  // The console announces its own moves with a plain event. A link within the page has no position yet.
  addEventListener('popstate', (event) => event instanceof PopStateEvent && event.state && restore());
  restore();
}
