/** The workflow that a schedule starts. Waiting, retrying and telling happen here, around runs that stay replayable. */
import { isCancellation, proxyActivities, sleep, workflowInfo } from '@temporalio/workflow';

/** The activities. They get a job's name and a local date, and read all else from the home and the environment. */
export interface ScheduleSteps {
  /** The days that a firing at this instant must deal with, oldest first. */
  findDueDays(job: string, firedAt: number): Promise<string[]>;
  awaitFiles(job: string, day: string): Promise<void>;
  /** Gives the milliseconds to wait before the next attempt, or null if there is to be none. */
  attemptDay(job: string, day: string, attempt: number): Promise<number | null>;
  /** Sends the day's alerts, and remembers that the schedule has dealt with it. */
  closeDay(job: string, day: string): Promise<void>;
}

// These retries are for a worker that stopped or died. A run's own failure comes back as a result.
const steps = proxyActivities<ScheduleSteps>({
  heartbeatTimeout: '10s',
  startToCloseTimeout: '48 hours',
  retry: { initialInterval: '1s', maximumInterval: '1 minute', maximumAttempts: 8 },
});

export async function scheduledDays(job: string): Promise<void> {
  // The nominal time, which the clock no longer shows when a firing is caught up or backfilled.
  const { typedSearchAttributes, startTime } = workflowInfo();
  const nominal = typedSearchAttributes.get({ name: 'TemporalScheduledStartTime', type: 'DATETIME' });

  for (const day of await steps.findDueDays(job, (nominal ?? startTime).getTime())) {
    await steps.awaitFiles(job, day).catch(carryOn);
    await attemptUntilSettled(job, day).catch(carryOn);
    await steps.closeDay(job, day);
  }
}

/** A day that keeps killing its worker is reported as failed, and must not hold up the days after it. */
function carryOn(error: unknown): void {
  if (isCancellation(error)) throw error;
}

async function attemptUntilSettled(job: string, day: string): Promise<void> {
  for (let attempt = 1; ; attempt++) {
    const waitMs = await steps.attemptDay(job, day, attempt);
    if (waitMs === null) return;
    await sleep(waitMs);
  }
}
