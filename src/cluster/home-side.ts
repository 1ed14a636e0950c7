import { callActivity } from '../activities/index.js';
import { etagWhenRead } from '../activities/manifest/object-inputs.js';
import { reviveFailure } from '../core/failure.js';
import { keyOf, reuseEarlier, type StepContext, type StepDefinition, storeResult } from '../steps/step.js';
import { asKeptAtHome } from '../steps/transit.js';
import type { Home } from '../store/home.js';
import type { ManifestFile } from '../store/manifests.js';
import { isObjectUrl } from '../store/request.js';
import { copyMissing, evidenceOf, type ObjectFolder, partsOf, readJson, type Shortcut, writeJson } from './blobs.js';
import { type Call, type HomeSteps, partsIn, type Receipt, type Ticket, type WorkOrder } from './messages.js';
import { runFolder } from './run-folder.js';

/** Begins an attempt at each of the call's steps that has no checkpoint, and sends what those steps read. */
export async function placeOrder(
  context: StepContext,
  folder: string,
  call: Call,
): ReturnType<HomeSteps['placeOrder']> {
  const { home, run, signal } = context;
  const finished: WorkOrder['finished'] = {};
  const wanted: StepDefinition[] = [];
  for (const step of await stepsOf(context, call)) {
    const earlier = await reuseEarlier(context, step, keyOf(step));
    if (earlier) finished[step.position ?? 0] = earlier;
    else wanted.push(step);
  }
  if (wanted.length === 0) return { answer: await callActivity(call.activity, context, call.input) };

  const evidence = wanted.flatMap((step) => (step.dependsOn as { content?: string }).content ?? []);
  const order: WorkOrder = {
    ...call,
    run: run.id,
    job: run.job,
    settings: run.request.settings,
    files: evidence.length > 0 ? home.manifests.files(run.id) : [],
    evidence,
    reads: wanted.flatMap((step) => step.reads ?? []),
    attempts: wanted.map(({ name, position, item }) => home.steps.begin({ run: run.id, name, position, item })),
    finished,
  };
  const shared = runFolder(folder, signal);
  await copyMissing(order.evidence, evidenceOf(home), shared, copierWithinStore(home, order.files, shared));
  // The others are in transit from one worker to the next.
  const atHome = partsIn(order.reads).filter((sha256) => home.parts.has(sha256));
  await copyMissing(atHome, partsOf(home), shared);
  return { order: { folder, sha256: await writeJson(shared, order) } };
}

/** Has the object store copy an input that was read from it, if it still has that version. */
function copierWithinStore(home: Home, files: readonly ManifestFile[], shared: ObjectFolder): Shortcut {
  const urls = new Map(files.filter(({ path }) => isObjectUrl(path)).map(({ sha256, path }) => [sha256, path]));
  return async (sha256) => {
    const url = urls.get(sha256);
    const etag = url && etagWhenRead(home, url, sha256);
    return url && etag ? shared.copyIn(sha256, { url, etag }) : false;
  };
}

/** Learns which steps a call consists of, by making it with a runner that declines each one. */
async function stepsOf(context: StepContext, { activity, input }: Call): Promise<StepDefinition[]> {
  const steps: StepDefinition[] = [];
  const declined = new Error('This step is for another machine.');
  async function runner(_context: StepContext, step: StepDefinition): Promise<never> {
    steps.push(step);
    throw declined;
  }
  await callActivity(activity, { ...context, runner }, input).catch((error) => {
    if (error !== declined) throw error;
  });
  return steps;
}

/** Stores each result under the attempt that its order began, so the fence holds across machines too. */
export async function takeReceipt(context: StepContext, ticket: Ticket): Promise<unknown> {
  const { home, signal } = context;
  const shared = runFolder(ticket.folder, signal);
  const { answer, failure, results } = await readJson<Receipt>(shared, ticket.sha256);
  const kept = results.map(({ attempt, checkpoint }) => ({ attempt, checkpoint: asKeptAtHome(checkpoint) }));
  await copyMissing(partsIn(kept), shared, partsOf(home));
  for (const { attempt, checkpoint } of kept) {
    // This activity may run twice, and two files may have the same bytes.
    if (!(await reuseEarlier(context, attempt, checkpoint.key))) storeResult(home, attempt, checkpoint);
  }
  if (failure) throw reviveFailure(failure);
  return answer;
}
