import type { Daily } from './calendar.js';
import type { NamedJob } from './config/load.js';

export type ScheduledJob = NamedJob & { schedule: string };

export const isScheduled = (job: NamedJob): job is ScheduledJob => job.schedule !== undefined;

export const dailyOf = ({ schedule, timezone }: ScheduledJob): Daily => ({ time: schedule, timezone });
