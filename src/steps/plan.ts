// What a job makes of its options, before a run starts.
import type { Source } from '../core/options/paths.js';
import type { Format } from '../files/write/format.js';
import type { Destination } from '../store/request.js';

/** A file that is made for one run, such as an example. */
export interface GeneratedFile {
  name: string;
  content: string | Uint8Array;
}

/** What a run reads, by role. */
export type Inputs = Record<string, Source | { generated: readonly GeneratedFile[] } | undefined>;

/** The options that every job takes and that a plan may depend on. */
export interface Whereabouts {
  cwd?: string | undefined;
  out?: string | undefined;
  format?: Format | undefined;
  /** The run pulls from sources, so it needs no other input. */
  isPulling?: boolean | undefined;
}

export interface RunPlan<Settings = unknown> {
  inputs: Inputs;
  /** All else that the result depends on, as JSON, with every default filled in. */
  settings: Settings;
  /** Takes the place of `out` and `format`. */
  destination?: Destination | undefined;
}

/** A job's built-in example. */
export interface Demo {
  options: object;
  /** Take the place of the inputs that the options name. */
  inputs?: Inputs;
}
