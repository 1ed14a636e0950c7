import { callActivity } from '../activities/index.js';
import { InputError, InvariantError, invariant } from '../core/errors.js';
import { describeFailure, discreetMessage } from '../core/failure.js';
import { runStepHere, type StepContext, type StepRunner } from '../steps/step.js';
import { withTemporaryRun } from '../steps/temporary-run.js';
import type { Checkpoint } from '../store/checkpoints.js';
import { Fingerprints } from '../store/fingerprints.js';
import { Home } from '../store/home.js';
import { copyMissing, evidenceOf, type ObjectFolder, partsOf, readJson, writeJson } from './blobs.js';
import { partsIn, type Receipt, type Ticket, type WorkOrder } from './messages.js';
import { runFolder } from './run-folder.js';

// The next order is often for another piece of the same file.
const EVIDENCE_KEPT_MS = 10_000;

/** Fills orders for homes on other machines. It keeps nothing: each order is a temporary run. */
export class Workshop {
  /** Holds the evidence that has been fetched. It lies in the workspace of the worker's own home, and goes with it. */
  readonly #cache: Home;
  readonly #report: (line: string) => void;
  readonly #recent = new Set<WorkOrder>();
  readonly #timers = new Set<NodeJS.Timeout>();

  private constructor(cache: Home, report: (line: string) => void) {
    this.#cache = cache;
    this.#report = report;
  }

  static async open(home: Home, report: (line: string) => void): Promise<Workshop> {
    return new Workshop(await Home.open(home.workspaces.scratchFile()), report);
  }

  async fill({ folder, sha256 }: Ticket, signal: AbortSignal): Promise<Ticket> {
    const startedAt = performance.now();
    const shared = runFolder(folder, signal);
    const order = await readJson<WorkOrder>(shared, sha256);
    this.#report(`Started ${describe(order)}.`);
    this.#recent.add(order);
    try {
      await copyMissing(order.evidence, shared, evidenceOf(this.#cache));
      const receipt = await withTemporaryRun({ home: this.#cache, signal }, order, async (context) => {
        await unpack(context, order, shared);
        const made = await compute(context, order);
        await copyMissing(partsIn(made.results), partsOf(context.home), shared);
        return writeJson(shared, made);
      });
      const ms = Math.round(performance.now() - startedAt);
      const { read, written } = shared.moved;
      this.#report(`Finished ${describe(order)}: ${ms} ms, ${read} bytes in, ${written} bytes out.`);
      return { folder, sha256: receipt };
    } catch (error) {
      this.#report(`Gave up ${describe(order)}: ${discreetMessage(error).split('\n')[0]}`);
      throw error;
    } finally {
      this.#forgetLater(order);
    }
  }

  close(): Promise<void> {
    for (const timer of this.#timers) clearTimeout(timer);
    return this.#cache.close();
  }

  #forgetLater(order: WorkOrder): void {
    const timer = setTimeout(() => {
      this.#timers.delete(timer);
      this.#recent.delete(order);
      const inUse = new Set([...this.#recent].flatMap(({ evidence }) => evidence));
      for (const sha256 of order.evidence) if (!inUse.has(sha256)) this.#cache.evidence.remove(sha256);
    }, EVIDENCE_KEPT_MS);
    this.#timers.add(timer);
  }
}

function describe({ run, attempts: [first, ...others] }: WorkOrder): string {
  const more = others.length > 0 ? ` and ${others.length} more` : '';
  return `${first?.name} ${first?.position}${more} of run ${run}`;
}

/** Makes the temporary run look like the home's, as far as the order's steps can tell. */
async function unpack({ home, run }: StepContext, order: WorkOrder, shared: ObjectFolder): Promise<void> {
  await copyMissing(partsIn(order.reads), shared, partsOf(home));
  const fingerprints = new Fingerprints(home.store);
  home.store.transaction(() => {
    home.manifests.record(run.id, order.files, []);
    // The cache has just vouched for these, and hashing a large file again for each of its pieces would add up.
    for (const sha256 of order.evidence) fingerprints.remember(home.evidence.pathOf(sha256), sha256);
    for (const { position, checkpoint } of order.reads) {
      const { id } = home.checkpoints.add(checkpoint);
      home.steps.reuse({ run: run.id, name: checkpoint.step, position }, { checkpoint: id, rows: 0 });
    }
  });
}

/** Calls the very activity that the home would have called. */
async function compute(context: StepContext, order: WorkOrder): Promise<Receipt> {
  const attempts = new Map(order.attempts.map((attempt) => [attempt.position, attempt]));
  const results: Receipt['results'] = [];
  const runner: StepRunner = async (stepContext, step, work) => {
    const attempt = attempts.get(step.position);
    if (!attempt) return order.finished[step.position ?? 0] as Checkpoint<never>;
    const checkpoint = await runStepHere(stepContext, step, work);
    invariant(checkpoint.needs.length === 0, 'a shared step names no checkpoint by an id that only this machine knows');
    results.push({ attempt, checkpoint });
    return checkpoint;
  };
  try {
    return { answer: await callActivity(order.activity, { ...context, runner }, order.input), results };
  } catch (error) {
    if (error instanceof InputError || error instanceof InvariantError)
      return { failure: describeFailure(error), results };
    throw error;
  }
}
