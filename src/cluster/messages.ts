import type { Steps } from '../activities/index.js';
import type { Failure } from '../core/failure.js';
import type { StepInput } from '../steps/step.js';
import type { Checkpoint } from '../store/checkpoints.js';
import type { ManifestFile } from '../store/manifests.js';
import type { Attempt } from '../store/steps.js';

/** One call of an activity, as the workflow made it. */
export interface Call {
  activity: keyof Steps;
  input: unknown[];
}

/** Where an order or a receipt lies. It is all of them that Temporal sees. */
export interface Ticket {
  /** The run's folder, within the object store. */
  folder: string;
  sha256: string;
}

/** All that a machine without the home needs to make a call. */
export interface WorkOrder extends Call {
  run: string;
  job: string;
  settings: unknown;
  files: ManifestFile[];
  /** The hashes of the files that the steps open. */
  evidence: string[];
  reads: StepInput[];
  /** The steps to compute. */
  attempts: Attempt[];
  /** The checkpoints of the call's other steps, by position. Their parts stay at home. */
  finished: Record<number, Checkpoint>;
}

export interface Receipt {
  /** What the activity returned. */
  answer?: unknown;
  /** What it threw instead, if any machine would have. That may quote a cell, so it does not go through Temporal. */
  failure?: Failure;
  results: { attempt: Attempt; checkpoint: Checkpoint }[];
}

/** The activities on the home's queue. */
export interface HomeSteps {
  /** Gives the call's answer if checkpoints hold all its work, and otherwise an order for the rest. */
  placeOrder(run: string, folder: string, call: Call): Promise<{ answer: unknown } | { order: Ticket }>;
  /** Stores what a worker computed, and gives the call's answer. */
  takeReceipt(run: string, receipt: Ticket): Promise<unknown>;
}

/** The activity on the shared queue. */
export interface WorkerSteps {
  fillOrder(order: Ticket): Promise<Ticket>;
}

export const partsIn = (holders: readonly { checkpoint: Checkpoint }[]): string[] =>
  holders.flatMap(({ checkpoint }) => Object.values(checkpoint.tables).map((table) => table.sha256));
