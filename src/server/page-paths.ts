/** The console's pages, apart from that of each run. The server answers any other path with 404. */
const PAGE_PATHS = [
  ...['/', '/breaks', '/bank', '/settlement', '/close', '/new'],
  ...['/tables', '/trace', '/compare', '/query', '/audit', '/runs'],
] as const;

export type PagePath = (typeof PAGE_PATHS)[number];

export const isPagePath = (path: string): path is PagePath => PAGE_PATHS.some((known) => known === path);

/** The id of the run whose page this is. */
export const runInPath = (path: string): string | undefined => /^\/runs\/([^/]+)$/.exec(path)?.[1];
