// What each route takes and does, for the reference, which refuses a route that is missing here.
import { CLOSE_FILES } from './close-files.js';

interface Route {
  takes?: string;
  does: string;
}

interface RouteGroup {
  about: string;
  /** By method and path, as the router has them. */
  routes: Record<string, Route>;
  /** Parameters that several of its routes share, under a name for them. */
  parameters?: Record<string, Record<string, string>>;
}

const PAGE = '`offset`, `limit`';
const ROWS = 'A choice of rows';
const FILTERS = 'The filters of breaks';
const LINK = '`payment`, `orders`, `by`; optionally `reason`, `lastDecision`';

const READING: RouteGroup = {
  about: 'Any token may ask these.',
  routes: {
    'GET /api/today': {
      does: "Gives the `jobs`, each with its `key`, `title`, `named`, `lastRun`, `result`, `trend` and any `damage`, and the service's `problems`.",
    },
    'GET /api/results': {
      does: "Gives the `jobs` that have a result, each with up to 400 completed `runs`. The first is the job's current result.",
    },
    'GET /api/runs': {
      takes: `\`status\`, ${PAGE}`,
      does: 'Gives the `runs`, newest first, and the number `matching`.',
    },
    'GET /api/runs/:run': {
      does: 'Gives the `RunReport`, with its `title`, `progress`, `overview`, `charts` and `temporalLink`. It lists the first 200 of its `fileCount` files, and the query `FROM files` gives them all.',
    },
    'GET /api/runs/:run/tables/:table': {
      takes: `${ROWS}, ${PAGE}`,
      does: "Gives the `columns`, the `rows` as lists, `total`, `matching`, and the shop's `orderNumbers` for the ids on the page.",
    },
    'GET /api/runs/:run/tables/:table/choices': {
      does: 'Gives every value of each column that has only a few, such as `status`.',
    },
    'GET /api/runs/:run/tables/:table/download': {
      takes: `${ROWS}, and \`format\`: \`csv\`, \`jsonl\` or \`parquet\``,
      does: 'Gives every chosen row as a file.',
    },
    'GET /api/runs/:run/search': {
      takes: '`text`',
      does: "Gives as `hits` up to 20 ids from each table that have the text in them or in their order's number. `isCut` says that there are more.",
    },
    'GET /api/runs/:run/explain': {
      takes: '`id`',
      does: 'Gives the `Explanation`. Where records share an id, `order:1`, `capture:1`, `refund:1` or `bank:1` means just that record.',
    },
    'GET /api/runs/:run/breaks': { takes: `${FILTERS}, \`estimate\`, ${PAGE}`, does: 'Gives the `BreakList`.' },
    'GET /api/runs/:run/breaks/download': { takes: FILTERS, does: 'Gives every matching break as CSV.' },
    'GET /api/runs/:run/arrivals': { does: 'Gives the `ArrivalEstimate`.' },
    'GET /api/runs/:run/decisions': { does: "Gives the job's `decisions`, oldest first." },
    'GET /api/runs/:run/catch-up': {
      does: 'Gives the newest `run` of the same files, the number of decisions `waiting` for another, whether that one `isUnderWay`, and its `failure`.',
    },
    'GET /api/runs/:run/statements': {
      does: "Gives the bank `statements`, each with its `id`, its `opening` and `closing` balances, the `parts` between them and what is `unlisted`. It also gives the job's bank `rules`.",
    },
    'GET /api/runs/:run/statements/:statement': {
      takes: `\`order\`: \`unexplained\` (the default) or \`booked\`; ${PAGE}`,
      does: "Gives the statement's `lines`, each with its text and what it was for, and the number `matching`.",
    },
    'GET /api/runs/:run/bank-line': { takes: '`id`', does: "Gives that bank line's text, as the bank wrote it." },
    'GET /api/runs/:run/bank-rules/effect': {
      takes: '`text`',
      does: 'Gives the `totals` of the lines that such a rule would cover, and the first of those `lines`.',
    },
    'GET /api/runs/:run/report': { does: "Gives a reconciliation's `report.html`." },
    'GET /api/runs/:run/bundle': { does: "Gives the run's bundle, which is a zip file." },
    'GET /api/compare': {
      takes: '`before`, `after`',
      does: "Gives the `Diff` of two runs, with up to 200 orders and rows of each table, and those orders' `orderNumbers`.",
    },
    'POST /api/runs/:run/query': { takes: '`sql`', does: 'Gives the `QueryResult`.' },
    'POST /api/runs/:run/query/download': {
      takes: '`sql`',
      does: "Gives the query's result as CSV. More than 1,000,000 rows are refused.",
    },
    'POST /api/runs/:run/replay': { takes: 'Optionally `cutoff`', does: 'Replays the run, and gives the `Replay`.' },
    'POST /api/verify': { takes: 'Optionally `seals`', does: 'Checks the home, and gives the `Verification`.' },
  },
  parameters: {
    [ROWS]: {
      search:
        "Keeps the rows that have the text in an id, in another text or in a label. It also finds a whole amount such as `404.71`, a day such as `2026-01-31`, and an order's number.",
      'where.COLUMN': 'Keeps the rows that have exactly this value.',
      'from.COLUMN': "Keeps the rows from this day on, in the run's zone, or from this amount in major units.",
      'to.COLUMN': 'Keeps the rows up to and including this day or amount.',
      sort: 'Sorts the rows by this column. Without it, they come in their published order.',
      descending: 'Reverses the order, if it is `true`.',
    },
  },
};

const DECIDING: RouteGroup = {
  about:
    "These need an operator's token. A list of breaks gives a `lastDecision`. If you send it back, and somebody else has decided on one of those breaks since, you get 409 with the code `already_decided`.",
  routes: {
    'POST /api/runs/:run/acceptances': {
      takes: '`ids` (up to 500) or `filter`, `reason`, `by`; optionally `account`, `count`, `total`, `lastDecision`',
      does: 'Accepts all of the breaks or none. A `filter` is such as `{"kind": ["unpaid"], "minAgeDays": 90}`, and a `total` is such as `{"EUR": "3.18"}`.',
    },
    'POST /api/runs/:run/notes': {
      takes: '`ids`, `by`, and any of `text`, `assignee` and `followUp`; optionally `lastDecision`',
      does: 'Notes them on the breaks.',
    },
    'POST /api/runs/:run/matches': {
      takes: LINK,
      does: 'Links the payment to its orders, such as `["#1783=40.00", "#1790"]`, and gives the `decision`.',
    },
    'POST /api/runs/:run/rejections': {
      takes: LINK,
      does: 'Turns those orders down for the payment. Without `orders`, it turns down all that are linked or suggested.',
    },
    'POST /api/runs/:run/choices': {
      takes: '`record`, `version`, `by`; optionally `reason`, `lastDecision`',
      does: "Makes that version count. It is a `number` among the break's `versions`.",
    },
    'POST /api/runs/:run/bank-rules': {
      takes: '`text`, `label`, `by`; optionally `reason`',
      does: 'Adds a bank rule to the job, if it covers some line.',
    },
    'POST /api/runs/:run/undos': {
      takes: '`ids`, `reason`, `by`',
      does: "Takes decisions back. Each id is such as `decision:12`, or is a break's.",
    },
    'POST /api/runs/:run/catch-up': {
      does: 'Asks for a run that takes in the decisions that wait, and answers like the `GET`.',
    },
  },
};

const RUNNING: RouteGroup = {
  about:
    'These need an operator\'s token. One that starts a run answers 202 with `{"run": ID}` at once, and `GET /api/runs/RUN` then follows it.',
  routes: {
    'POST /api/jobs/:name/run': {
      takes: 'Optionally `cutoff`',
      does: 'Starts a job of `daybook.yaml`. If that cutoff is being run already, it gives that run.',
    },
    'POST /api/demo': { takes: 'Optionally `job`', does: 'Starts the example of that job, or of `reconcile`.' },
    'POST /api/runs/:run/retry': { does: 'Continues a failed or cancelled run.' },
    'POST /api/runs/:run/cancel': { does: 'Stops a run.' },
  },
};

const UPLOADING: RouteGroup = {
  about:
    "These need an operator's token. A mapping or a layout is given as an object, and never as a path. A run keeps its own copies, so delete the uploads once it has started. The `id` of a job's file stands wherever an upload's does: to add a month to a job, send its name, its options and its files again, with the new files after them.",
  routes: {
    'POST /api/uploads': { takes: '`?name=`, and the file as the body', does: 'Holds the file, and gives its `id`.' },
    'POST /api/uploads/:id/unpack': {
      does: 'Holds the data `files` of a ZIP archive in its place, and names those that it `passedOver`.',
    },
    'POST /api/uploads/:id/preview': {
      takes: "The file's `role` and `settings`, and the run's options",
      does: 'Parses the file as that run would. It gives the `fault` for which the file is refused, or what was `read`. `table` has its first rows and suggested layouts.',
    },
    'GET /api/uploads/:id': {
      takes: '`as`, `timezone`, the reading options, and `mapping` and `layouts` as JSON',
      does: 'Gives an `Inspection`, as `daybook inspect` does.',
    },
    'DELETE /api/uploads/:id': { does: 'Removes the file.' },
    'POST /api/runs': {
      takes: '`files`, `cutoff`; optionally `job`, `name` and the other [options of `reconcile`](options.md#reconcile)',
      does: 'Starts `reconcile` (the default) or `normalize` on exactly those files. If two have one name, the later gets a number before it.',
    },
    'GET /api/upload-jobs': { does: 'Lists the `jobs` that were made from uploads.' },
    'GET /api/upload-jobs/:name': { does: "Gives the `options` and `files` of that job's last completed upload." },
  },
  parameters: {
    'Each of `files`': {
      id: 'Names the upload.',
      role: 'Says that the file is `orders`, `captures`, `refunds` or `bank`. The default is `input`, which is known by its header.',
      settings: 'Gives this file [settings of its own](options.md#reading-files).',
    },
  },
};

const CLOSING: RouteGroup = {
  about: "Any token may look, check and download. Running, closing and reopening need an operator's.",
  routes: {
    'GET /api/jobs/:name/periods': { does: 'Gives the `PeriodList`.' },
    'POST /api/jobs/:name/periods/:month/check': {
      takes: 'Optionally `opening`, such as `{"paypal": "120.50"}`, `first` and `complete`',
      does: 'Gives a `PeriodCheck`, which says what stands in the way.',
    },
    'GET /api/jobs/:name/periods/:month/closes/:number': {
      does: "Gives that `ClosedPeriod`, with the first 200 `entries` of its corrections. A month's closes count from 1.",
    },
    'GET /api/jobs/:name/periods/:month/closes/:number/xero': {
      does: "Gives the accounts that need a code before Xero's files can be written.",
    },
    'GET /api/jobs/:name/periods/:month/closes/:number/download': {
      takes: `\`file\`: ${CLOSE_FILES.map((file) => `\`${file}\``).join(', ')}. For Xero, also \`xeroTaxRate\`, and \`accountCodes\` as JSON`,
      does: 'Gives that file. The default is `pack.zip`, which holds them all.',
    },
    'POST /api/jobs/:name/periods/:month/run': { does: "Starts a run at the month's cutoff, and answers 202." },
    'POST /api/jobs/:name/periods/:month/close': {
      takes: "What the check takes, and `by`; optionally `reason`, and the check's `lastDecision`",
      does: 'Closes the month, and gives the `ClosedPeriod`.',
    },
    'POST /api/jobs/:name/periods/:month/reopen': { takes: '`reason`, `by`', does: 'Reopens the last closed month.' },
  },
};

const SESSIONS: RouteGroup = {
  about: 'A browser uses a cookie in place of the header.',
  routes: {
    'POST /api/session': { takes: '`token`', does: 'Sets the cookie.' },
    'GET /api/session': {
      does: "Gives the `role`, which is `operator` or `reader`, and the `person` if the token is somebody's own.",
    },
    'DELETE /api/session': { does: 'Revokes the cookie.' },
  },
};

const MONITORING: RouteGroup = {
  about: 'These are for probes and for Prometheus.',
  routes: {
    'GET /healthz': {
      does: 'Gives the `status`: `ok`, `degraded`, or `down` with 503. It needs no token, and with one it also gives the `problems`.',
    },
    'GET /metrics': { does: "Gives the metrics in Prometheus's format." },
  },
};

export const ROUTE_GROUPS = {
  Reading: READING,
  Deciding: DECIDING,
  Running: RUNNING,
  Uploading: UPLOADING,
  Closing: CLOSING,
  Sessions: SESSIONS,
  Monitoring: MONITORING,
};
