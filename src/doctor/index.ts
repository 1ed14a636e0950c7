import { DaybookError, messageOf } from '../core/errors.js';
import { explainSystemError } from '../core/system-errors.js';
import type { ConfigOptions } from '../schedule/config/load.js';
import { homePath } from '../store/home.js';
import { type Finding, problem, type Verdict } from './finding.js';
import { checkDisk, checkHome, checkStore } from './home.js';
import { checkInstallation, checkObjectStore, checkTemporal } from './programs.js';
import { checkSources } from './sources.js';

export interface Diagnosis {
  /** True unless a finding is a problem. */
  ok: boolean;
  findings: Finding[];
}

interface Check {
  check: Finding['check'];
  examine(home: string, options: ConfigOptions): Promise<Verdict[]> | Verdict[];
  /** For an error that brings no remedy of its own. */
  remedy: string;
}

const REINSTALL = 'Install daybook again, with the version of Node that runs it.';
const ANOTHER_HOME = 'Check the folder and its permissions, or name another with --home.';

const CHECKS: readonly Check[] = [
  { check: 'installation', examine: checkInstallation, remedy: REINSTALL },
  { check: 'home', examine: checkHome, remedy: ANOTHER_HOME },
  { check: 'disk', examine: checkDisk, remedy: ANOTHER_HOME },
  { check: 'store', examine: checkStore, remedy: 'Run "daybook verify" to see how to recover.' },
  { check: 'temporal', examine: checkTemporal, remedy: `${REINSTALL} Or use --engine direct.` },
  { check: 'object store', examine: checkObjectStore, remedy: REINSTALL },
  { check: 'source', examine: checkSources, remedy: REINSTALL },
];

/**
 * Checks the installation, the home, its disk, its store, Temporal, any object store and the sources that jobs pull from.
 * It makes no home and installs nothing.
 */
export async function doctor(options: ConfigOptions = {}): Promise<Diagnosis> {
  const findings: Finding[] = [];
  for (const check of CHECKS) {
    const verdicts = await verdictsOf(check, options);
    findings.push(...verdicts.map((verdict) => ({ check: check.check, ...verdict })));
  }
  return { ok: findings.every(({ status }) => status !== 'problem'), findings };
}

async function verdictsOf({ examine, remedy }: Check, options: ConfigOptions): Promise<Verdict[]> {
  try {
    return await examine(homePath(options.home), options);
  } catch (thrown) {
    const error = explainSystemError(thrown);
    if (!(error instanceof DaybookError)) return [problem(messageOf(error), remedy)];
    return [problem(error.fault.problem, error.fault.remedy)];
  }
}
