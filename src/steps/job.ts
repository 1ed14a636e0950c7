// What daybook needs to know about a job. Each job's folder has a `job.ts` that supplies it.

import type { Schema } from '../core/options/schema.js';
import type { Relation } from '../core/sql.js';
import type { Session } from '../duckdb/session.js';
import type { NamedRows } from '../files/compare.js';
import type { Output } from '../files/write/output.js';
import type { Overview } from '../files/write/overview.js';
import type { Chart } from '../files/write/plot.js';
import type { Home } from '../store/home.js';
import type { Run } from '../store/runs.js';
import type { JobHistory } from './job-history.js';
import type { JobSampling } from './job-sampling.js';
import type { Demo, RunPlan } from './plan.js';

/** What a person does after a run: a sentence, or the words that lead up to a command. */
export interface NextStep {
  advice: string;
  command?: string[];
}

export interface Outcome<Summary = unknown> {
  /** The number of rows in each table. */
  counts: Record<string, number>;
  /** What the job found, as small JSON. */
  summary: Summary;
  /** What the user should know about how the files were read. */
  notices: string[];
}

/** How to read a job's results back from the checkpoints of a run whose computing steps have finished. */
export interface JobResults<Settings = unknown, Summary = unknown> {
  /** Needs only SQLite, so that a run that reused everything never loads DuckDB. */
  outcome(home: Home, run: Run<Settings>): Outcome<Summary>;
  output(home: Home, run: Run<Settings>): Promise<Output>;
}

/** Something that `--fail-on` can count in a result. */
export interface Check<Summary = unknown> {
  noun: string;
  count(outcome: Outcome<Summary>): number;
}

export type Findings = Omit<Overview, 'notes'>;

export interface Job<Settings = unknown, Summary = unknown> {
  /** Its own options, from which its flags, its keys in `daybook.yaml` and its requests follow. */
  options: Schema;
  /** Turns options that have been checked into what a run reads and stores. */
  plan(options: never): Promise<RunPlan<Settings>>;
  /** Adds to a run's settings the decisions that are an input of it, once it is known which job it belongs to. */
  withDecisions?(home: Home, series: string, settings: Settings): Settings;
  demo(): Promise<Demo>;
  /** The columns of each table that the command prints for the demo, before the summary. */
  demoColumns?: Record<string, readonly string[]>;
  /** Whether the console may run it on uploaded files. */
  takesUploads?: boolean;
  /** What a bundle may ask of it: the roles of its files, and its settings. No setting is a path. */
  stored: { roles: readonly string[]; settings: Schema };
  results: JobResults<Settings, Summary>;
  /** A table that also depends on earlier runs or on decisions, and so cannot be computed again from the evidence. */
  historyTable?: {
    name: string;
    /** Needs only SQLite. Nothing if the run has no such table. */
    count(home: Home, run: Run): number | undefined;
    rows(home: Home, run: Run): Promise<Relation>;
  };
  /** The summary for a workbook's first sheet, a bundle and the console. */
  overview(summary: Summary): Findings;
  /** The summary for a terminal, as paragraphs. */
  describe(summary: Summary): string[];
  /** The summary's last line. */
  nextStep?(run: Outcome<Summary> & { id: string; jobId: string }): NextStep;
  /** For the console. */
  charts?(summary: Summary): Chart[];
  /** The figures of one run that the console plots from cutoff to cutoff. */
  trend?(home: Home, run: string): object;
  /** A sentence for each feed that had stopped by the run's cutoff. */
  silences?(home: Home, run: string): string[];
  /** For a job that has breaks: what to tell those who follow it, if the run has any news of them. */
  breakAlert?(home: Home, about: { job: string; day: string; run: string }): string | undefined;
  /** A page to send to someone who will not open the tables. It is published with them. */
  report?(home: Home, run: Run<Settings>, outcome: Outcome<Summary>): Output['attachments'][number];
  /** By the word that follows `--fail-on`. */
  checks?: Record<string, Check<Summary>>;
  /** A result that makes the command exit with status 3, with or without `--fail-on`. */
  isUseless?(summary: Summary): boolean;
  /** The column in which the console searches for ids, by table. */
  idColumns?: Record<string, string>;
  /** Each `order_id` with the `order_number` that staff know it by. Nothing if the run's files give no numbers. */
  orderNumbers?(home: Home, run: Run): Promise<Relation | undefined>;
  /** An input that takes whatever files a folder holds, except those that another input names. */
  catchAllRole?: string;
  /** Loaded on demand, since a run needs none of it. */
  audit(): Promise<JobAudit<Settings>>;
}

/** A run, with the home that holds it. */
export interface StoredRun<Settings = unknown> {
  home: Home;
  run: Run<Settings>;
}

/** A change to a job's rules, as a replay quotes it. */
export interface NewerRule {
  /** The first step whose checkpoint it alters. */
  step: string;
  /** The release that brought it. */
  release: string;
  /** What holds since, in one plain sentence. */
  rule: string;
  /** The kind of file without which it changes nothing. */
  only?: string;
}

/** For a job that keeps a list of the changes to its rules. */
export interface RuleHistory {
  /** The changes that a run was made without, given the version of each of its steps. */
  since(versions: Readonly<Record<string, string>>): NewerRule[];
  /** Those of them that apply to a replay's files and can alter one of these tables. */
  behind(versions: Readonly<Record<string, string>>, tables: readonly string[], replayed: StoredRun): NewerRule[];
  /** No release has lacked these tables, so a run without one of them has lost it. */
  originalTables: readonly string[];
}

/** A job's part in `explain`, `diff`, `replay` and rebuilding. */
export interface JobAudit<Settings = unknown, Story extends object = object, Changes extends object = object> {
  /** What the run made of an id. Nothing if it does not know the id. */
  explain(home: Home, run: Run<Settings>, session: Session, id: string): Promise<Story | undefined>;
  describeStory(story: Story, id: string, zone: string | null): string[];
  /** What `diff` compares row for row. Default: every table, whole. */
  tablesToDiff?(tables: readonly NamedRows[]): NamedRows[];
  /** What `diff` tells in place of the rows that differ. */
  changes?: {
    find(
      home: Home,
      runs: Record<'before' | 'after', Run<Settings>>,
      session: Session,
      limit: number,
    ): Promise<Changes>;
    describe(changes: Changes): string[];
  };
  /** A table that is costly to derive, and a cheaper way for a replay to know that it is the same in two runs. */
  derivedTable?: {
    name: string;
    isSame(session: Session, stored: StoredRun, replayed: StoredRun): Promise<boolean>;
  };
  /** A closer check of a rebuilt run than its counts and sums, which are already known to agree. */
  agreesWithSealed?(home: Home, sealed: Run, rebuilt: Run, signal?: AbortSignal): Promise<boolean>;
  ruleHistory?: RuleHistory;
  history?: JobHistory;
  sampling?: JobSampling<Settings>;
}
