import { DaybookError } from '../core/errors.js';

export const damaged = (problem: string, remedy = 'Run "daybook verify" to see how to recover.'): DaybookError =>
  new DaybookError({ code: 'damaged', problem, remedy });
