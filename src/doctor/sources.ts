import { existsSync } from 'node:fs';
import { DaybookError, messageOf } from '../core/errors.js';
import type { PullSource } from '../pull/options.js';
import type { ConfigOptions } from '../schedule/config/load.js';
import { fine, problem, type Verdict, warning } from './finding.js';

const PATIENCE_MS = 30_000;

/** Tries each source that a job of `daybook.yaml` pulls from. It keeps nothing of the answers. */
export async function checkSources(_home: string, options: ConfigOptions): Promise<Verdict[]> {
  const { configPath, loadJobs } = await import('../schedule/config/load.js');
  if (options.config === undefined && !existsSync(configPath(options))) return [];
  return Promise.all(loadJobs(options).flatMap(({ name, pull = [] }) => pull.map((source) => tryOut(name, source))));
}

async function tryOut(job: string, source: PullSource): Promise<Verdict> {
  const { connect } = await import('../pull/connect.js');
  try {
    const { detail, advice } = await (await connect(source, AbortSignal.timeout(PATIENCE_MS))).trial();
    const found = `${job}, ${source.name}: ${detail}`;
    return advice ? warning(found, advice) : fine(found);
  } catch (error) {
    if (error instanceof DaybookError) return problem(`${job}, ${error.fault.problem}`, error.fault.remedy);
    return problem(`${job}, ${source.name}: ${messageOf(error)}`, 'Check that this machine can reach it.');
  }
}
