import { groupedBy } from '../../dist/core/groups.js';
import { createApp } from '../../dist/server/app.js';
import { ROUTE_GROUPS } from '../../dist/server/descriptions.js';
import { STATUSES } from '../../dist/server/http.js';
import { code, codes, glossary, paragraphs, section, table } from './markdown.mjs';

/** The router needs no real home until it is asked something. */
function routesOfTheServer() {
  const { routes } = createApp({ home: { id: '' } }, { readers: {} });
  const isRequest = ({ method, path }) => method !== 'ALL' && /^\/(api|healthz|metrics)[^*]*$/.test(path);
  return routes.filter(isRequest).map(({ method, path }) => `${method} ${path}`);
}

function checkRoutes() {
  const served = routesOfTheServer();
  const described = Object.values(ROUTE_GROUPS).flatMap(({ routes }) => Object.keys(routes));
  const bare = served.find((route) => !described.includes(route));
  if (bare) throw new Error(`${bare} has no description in src/server/descriptions.ts.`);
  const gone = described.find((route) => !served.includes(route));
  if (gone) throw new Error(`${gone} is described, but the server has no such route.`);
}

function describe([title, { about, routes, parameters = {} }]) {
  const spelt = (route) => code(route.replace(/:(\w+)/g, (_all, name) => name.toUpperCase()));
  const rows = Object.entries(routes).map(([route, { takes, does }]) => [spelt(route), takes, does]);
  const shared = Object.entries(parameters).map(([name, meanings]) => glossary([name, 'What it does'], meanings));
  return section(3, title, about, table(['Request', 'What it takes', 'What it does'], rows), shared);
}

function errorsSection() {
  const byStatus = [...groupedBy(Object.keys(STATUSES), (name) => [String(STATUSES[name])])];
  const rows = byStatus.map(([status, names]) => [status, codes(names)]);
  return section(
    2,
    'Errors',
    "An answer's `error` has a `code`, the `problem` and the `remedy`. One about a file also has `at`, with its `file` and `line`. One about an option has that `option`'s key, and the same texts in parts as `phrases`.",
    'A code that starts with `unknown_` has the status 404, and `foreign_host` and `foreign_origin` have 403. Any fault in the input that is not listed here has 400, and any other failure has 500.',
    table(['Status', 'Codes'], rows),
  );
}

export function apiPage() {
  checkRoutes();
  return paragraphs(
    '# The HTTP API',
    '`daybook serve` answers these requests, and the console uses no others. Send a token as `Authorization: Bearer TOKEN`. A `GET` takes query parameters, and a `POST` takes a JSON object.',
    [
      '- `RUN` is an id, a unique prefix of one, or `latest`. Where results are read, `latest` is the newest completed run.',
      "- `NAME` is a job's name or id, and `MONTH` is written like `2026-01`.",
      '- Answers are the library\'s types. Times are in UTC, and a 64-bit integer is text, so `"1250"` is 12.50 EUR.',
      '- `offset` starts at 0. `limit` is 50 by default, and at most 500.',
      '- The filters of breaks are the flags of [`daybook breaks`](commands.md#daybook-breaks) that choose and sort them, in camel case, such as `minAgeDays`. A list has commas.',
    ].join('\n'),
    section(2, 'Routes', Object.entries(ROUTE_GROUPS).map(describe)),
    errorsSection(),
  );
}
