import {
  type CalendarSpec,
  type Client,
  MONTHS,
  ScheduleAlreadyRunning,
  ScheduleNotFoundError,
  type ScheduleOptions,
} from '@temporalio/client';
import type { Home } from '../../store/home.js';
import { homePrefix } from './queues.js';

/** A time of day in a zone, and the local `YYYY-MM-DDTHH:MM` to fire at instead on the days that skip it. */
export interface DailySchedule {
  job: string;
  time: string;
  timezone: string;
  standIns: string[];
}

const WORKFLOW = 'scheduledDays';

/** Apart from the runs' queue, where days that wait for their runs would take the slots that those runs need. */
export const scheduleQueue = (home: Home): string => `${homePrefix(home)}-schedules`;

export const scheduleId = (home: Home, job: string): string => `${homePrefix(home)}-job-${job}`;

const atTime = (time: string): CalendarSpec => ({ hour: Number(time.slice(0, 2)), minute: Number(time.slice(3)) });

function once(clock: string): CalendarSpec {
  const [year = 0, month = 1, dayOfMonth = 1] = clock.slice(0, 10).split('-').map(Number);
  return { year, month: MONTHS[month - 1] ?? 'JANUARY', dayOfMonth, ...atTime(clock.slice(11)) };
}

/** Temporal knows a zone only by its exact spelling, where Node also takes `europe/berlin`. */
const spelledExactly = (timeZone: string): string => Intl.DateTimeFormat('en', { timeZone }).resolvedOptions().timeZone;

function definitionOf(
  home: Home,
  { job, time, timezone, standIns }: DailySchedule,
): Omit<ScheduleOptions, 'scheduleId'> {
  const workflowId = scheduleId(home, job);
  return {
    spec: { timezone: spelledExactly(timezone), calendars: [atTime(time), ...standIns.map(once)] },
    action: { type: 'startWorkflow', workflowType: WORKFLOW, workflowId, taskQueue: scheduleQueue(home), args: [job] },
    // The default overlap policy drops each firing that comes while an earlier one is open.
    policies: { overlap: 'BUFFER_ALL', catchupWindow: '365 days' },
  };
}

/** Creates a job's schedule or brings it up to date. One that an operator has paused stays paused. */
export async function putSchedule(client: Client, home: Home, schedule: DailySchedule): Promise<void> {
  const id = scheduleId(home, schedule.job);
  const definition = definitionOf(home, schedule);
  try {
    await client.schedule.create({ scheduleId: id, ...definition });
  } catch (error) {
    if (!(error instanceof ScheduleAlreadyRunning)) throw error;
    await client.schedule.getHandle(id).update(({ state }) => ({ ...definition, state }));
  }
}

export async function scheduleState(client: Client, home: Home, job: string): Promise<'active' | 'paused' | 'deleted'> {
  try {
    const { state } = await client.schedule.getHandle(scheduleId(home, job)).describe();
    return state.paused ? 'paused' : 'active';
  } catch (error) {
    if (error instanceof ScheduleNotFoundError) return 'deleted';
    throw error;
  }
}

/** Fires a schedule as soon as it is free, unless it is paused. */
export async function nudgeSchedule(client: Client, home: Home, job: string): Promise<void> {
  const handle = client.schedule.getHandle(scheduleId(home, job));
  const { state } = await handle.describe();
  if (!state.paused) await handle.trigger('BUFFER_ONE');
}

export async function deleteSchedule(client: Client, home: Home, job: string): Promise<void> {
  try {
    await client.schedule.getHandle(scheduleId(home, job)).delete();
  } catch (error) {
    if (!(error instanceof ScheduleNotFoundError)) throw error;
  }
}
