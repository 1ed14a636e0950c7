import { withQuery } from '../../route.js';

/** The path of a job's months in the API, or of something about one of them. */
export const ofPeriods = (job: string, ...rest: (string | number)[]): string =>
  ['/jobs', encodeURIComponent(job), 'periods', ...rest].join('/');

export const monthPath = (job: string, month: string, close?: number): string =>
  withQuery('/close', { job, month, close });
