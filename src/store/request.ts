import type { Format } from '../files/write/format.js';

export const ENGINES = ['temporal', 'direct'] as const;
export type Engine = (typeof ENGINES)[number];

export interface InputPath {
  /** What the job reads it as, such as `order` or `panel`. */
  role: string;
  /** A file, a folder or a glob. */
  path: string;
  /** What to call a file that daybook wrote for the caller. */
  name?: string;
}

/** Whether a path names objects in an S3-compatible store. */
export const isObjectUrl = (path: string): boolean => path.startsWith('s3://');

export interface Destination {
  /** An absolute path. */
  folder: string;
  format: Format;
  /** Gives each table a folder of its own, and refuses a destination that exists. */
  datasets?: boolean;
  /** A demo does not claim its folder, so the user's first real run may replace it. */
  isDemo?: boolean;
}

/** The run that listed some files. */
export interface Listing {
  run: string;
  position: number;
  startedAt: number;
}

/** What a named job fetches before its manifest. It names variables, and holds no secret. Times are milliseconds. */
interface PullRequest {
  /** As `daybook.yaml` has them. */
  sources: { name: string }[];
  timezone: string;
  cutoff: number;
  /** A pull that began at this time or later will do. Default: the run's start. */
  freshSince?: number | undefined;
}

/** Everything that a run was asked to do, as JSON. Steps read it from the store, so Temporal never sees it. */
export interface RunRequest<Settings = unknown> {
  job: string;
  /** The job's name in `daybook.yaml`. */
  name?: string | undefined;
  /** The folder that the inputs are relative to. */
  cwd: string;
  inputs: InputPath[];
  /** Goes on counting the files that earlier runs saw and that have since left. */
  keepFiles?: boolean | undefined;
  /** Set if its files were uploaded: the options that came with them, for the job's next upload to start from. */
  uploadOptions?: object | undefined;
  pull?: PullRequest | undefined;
  settings: Settings;
  out?: Destination | undefined;
  /** Reuses no earlier work. */
  full: boolean;
  /** Set if the run reads no inputs, and has the files that an earlier run listed. */
  repeats?: Listing | undefined;
}
