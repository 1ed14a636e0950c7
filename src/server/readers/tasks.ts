import { join } from 'node:path';
import { serialize } from 'node:v8';
import { explainIn } from '../../audit/explain.js';
import { bundle, query, replay, verify } from '../../audit/index.js';
import { checkPeriod, closePeriod, listPeriods, reopenPeriod } from '../../close/index.js';
import type { CheckPeriodOptions, CloseOptions, PeriodsOptions, ReopenOptions } from '../../close/types.js';
import { InputError } from '../../core/errors.js';
import { sql } from '../../core/sql.js';
import { type AcceptOptions, acceptBreaksIn, type ChosenBreaks } from '../../library/breaks/accept.js';
import { listDecisionsIn, type UndoOptions, undoDecisionsIn } from '../../library/breaks/decisions.js';
import { chooseVersionIn, type DecideOptions, matchPaymentIn, rejectMatchIn } from '../../library/breaks/inputs.js';
import { estimateArrivalsIn, type ListBreaksOptions, listBreaksIn } from '../../library/breaks/list.js';
import { type NoteOptions, noteBreaksIn } from '../../library/breaks/note.js';
import { type InspectOptions, inspect } from '../../library/inspect.js';
import { type GivenFile, previewFile } from '../../reconcile/preview/file.js';
import type { ReconcileSettings } from '../../reconcile/settings.js';
import type { JobStatus } from '../../schedule/status.js';
import type { Home } from '../../store/home.js';
import type { CloseFile } from '../close-files.js';
import { abridged } from '../run-view.js';
import type { TableCopies } from '../tables/copies.js';
import { type PageRequest, prepareTables, tableChoices, tablePage } from '../tables/pages.js';
import { searchIds } from '../tables/search.js';
import { jobsToday } from '../today.js';
import { uploadJob } from '../upload-jobs.js';
import { BANK_TASKS } from './bank.js';
import { viewClose, type WantedClose, writeCloseFile, type XeroSettings, xeroNeeds } from './closes.js';
import { compareRuns } from './comparison.js';
import { type TableDownload, writeBreaks, writeQuery, writeReport, writeTable } from './downloads.js';

export interface TaskContext {
  home: Home;
  copies: TableCopies;
  signal: AbortSignal;
}

type OfRun<More = unknown> = { run: string } & More;
type ToFolder<More = unknown> = OfRun<{ folder: string }> & More;
type OfMonth<Options> = { month: string } & Options;
type CloseDownload = { wanted: WantedClose; file: CloseFile; folder: string; xero: XeroSettings };
type OnPayment = DecideOptions & { payment: string; orders: string[] };

const QUERY_LIMITS = { limit: 1000, timeoutSeconds: 30 };
const MAX_ANSWER_MIB = 16;

/** The server turns an answer into JSON on the worker's event loop, where a huge one would hold up the runs. */
function ofModestSize<Answer>(answer: Answer): Answer {
  if (serialize(answer).length <= MAX_ANSWER_MIB * 1024 ** 2) return answer;
  const problem = `the result is larger than ${MAX_ANSWER_MIB} MiB`;
  throw new InputError({ code: 'query_limit', problem, remedy: 'Select less, or use "daybook sql".' });
}

const tasks = <Tasks extends Record<string, (context: TaskContext, request: never) => unknown>>(all: Tasks): Tasks =>
  all;

/** The library calls that a reader makes for the server. */
export const TASKS = tasks({
  today: ({ home }, jobs: JobStatus[]) =>
    jobsToday(home, jobs).map((job) => ({ ...job, result: job.result && abridged(job.result) })),
  warmUp: ({ home }, _nothing: null) => home.tables.withSession((session) => session.run(sql`SELECT 1`)),
  prepare: ({ copies }, run: string) => prepareTables(copies, run),
  page: ({ copies, signal }, request: PageRequest) => tablePage(copies, request, signal),
  choices: ({ copies }, request: OfRun<{ table: string }>) => tableChoices(copies, request),
  search: ({ copies, signal }, request: OfRun<{ text: string }>) => searchIds(copies, request, signal),
  explain: ({ home, signal }, { run, id }: OfRun<{ id: string }>) => explainIn(home, id, { run, signal }),
  breaks: ({ home, signal }, options: ListBreaksOptions) => listBreaksIn(home, { ...options, signal }),
  arrivals: ({ home, signal }, run: string) => estimateArrivalsIn(home, { run, signal }),
  accept: ({ home, signal }, { chosen, ...options }: AcceptOptions & { chosen: ChosenBreaks }) =>
    acceptBreaksIn(home, chosen, { ...options, signal }),
  note: ({ home, signal }, { ids, ...options }: NoteOptions & { ids: string[] }) =>
    noteBreaksIn(home, ids, { ...options, signal }),
  match: ({ home, signal }, { payment, orders, ...options }: OnPayment) =>
    matchPaymentIn(home, payment, orders, { ...options, signal }),
  reject: ({ home, signal }, { payment, orders, ...options }: OnPayment) =>
    rejectMatchIn(home, payment, orders, { ...options, signal }),
  choose: ({ home, signal }, { record, version, ...options }: DecideOptions & { record: string; version: number }) =>
    chooseVersionIn(home, record, version, { ...options, signal }),
  undo: ({ home, signal }, { ids, ...options }: UndoOptions & { ids: string[] }) =>
    undoDecisionsIn(home, ids, { ...options, signal }),
  decisions: ({ home, signal }, run: string) => listDecisionsIn(home, { run, signal }),
  inspect: ({ signal }, { name, ...options }: InspectOptions & { name: string }) =>
    inspect(name, { ...options, signal }),
  preview: ({ home, signal }, { file, settings }: { file: GivenFile; settings: ReconcileSettings }) =>
    home.tables.withSession((session) => previewFile(session, file, settings), signal),
  uploadJob: ({ home, signal }, name: string) => uploadJob(home, name, signal),
  periods: ({ signal }, options: PeriodsOptions) => listPeriods({ ...options, signal }),
  viewClose: ({ signal }, wanted: WantedClose) => viewClose({ ...wanted, signal }),
  reopenPeriod: (_context, { month, ...options }: OfMonth<ReopenOptions>) => reopenPeriod(month, options),

  checkPeriod: ({ signal }, { month, ...options }: OfMonth<CheckPeriodOptions>) =>
    checkPeriod(month, { ...options, signal }),
  // A reader has no worker, so a run that the close needs is made in this process.
  closePeriod: ({ signal }, { month, ...options }: OfMonth<CloseOptions>) =>
    closePeriod(month, { ...options, engine: 'direct', signal }),
  closeFile: ({ signal }, { wanted, file, folder, xero }: CloseDownload) =>
    writeCloseFile({ ...wanted, signal }, file, folder, xero),
  xeroNeeds: ({ signal }, wanted: WantedClose) => xeroNeeds({ ...wanted, signal }),
  ...BANK_TASKS,

  compare: ({ home, signal }, { before, after }: { before: string; after: string }) =>
    compareRuns(home, before, after, signal),
  query: async ({ home, signal }, { run, text }: OfRun<{ text: string }>) =>
    ofModestSize(await query(text, { ...QUERY_LIMITS, run, home: home.path, signal })),
  replay: ({ home, signal }, { run, cutoff }: OfRun<{ cutoff?: string | undefined }>) =>
    replay(run, { home: home.path, cutoff, signal }),
  verify: ({ home, signal }, seals: string[]) => verify({ home: home.path, seals, signal }),

  tableFile: ({ home, signal }, { run, folder, ...request }: ToFolder<TableDownload>) =>
    writeTable(home, { run, folder, signal }, request),
  queryFile: ({ home, signal }, { text, ...target }: ToFolder<{ text: string }>) =>
    writeQuery(home, { ...target, signal }, text),
  breaksFile: ({ home, signal }, { filter, ...target }: ToFolder<{ filter: ListBreaksOptions }>) =>
    writeBreaks(home, { ...target, signal }, filter),
  reportFile: ({ home, signal }, target: ToFolder) => writeReport(home, { ...target, signal }),
  bundleFile: async ({ home, signal }, { run, folder }: ToFolder) =>
    (await bundle(run, { home: home.path, out: join(folder, 'bundle.zip'), signal })).file,
});

export type TaskName = keyof typeof TASKS;
export type TaskRequest<Name extends TaskName> = Parameters<(typeof TASKS)[Name]>[1];
export type TaskResult<Name extends TaskName> = Awaited<ReturnType<(typeof TASKS)[Name]>>;
