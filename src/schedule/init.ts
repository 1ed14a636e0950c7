import { writeFile } from 'node:fs/promises';
import { hasCode, InputError, messageOf } from '../core/errors.js';
import { option, words } from '../core/phrases.js';
import { isTimezone } from '../core/time.js';
import { BUILT_IN_NAMES } from '../sources/built-in.js';
import { editorHint } from './config/editor-hint.js';
import { type ConfigOptions, configPath } from './config/load.js';

const template = (timezone: string): string => `\
# Jobs for "daybook run", "daybook backfill" and "daybook serve". "daybook jobs" checks this file.
# A path is a file, a folder or a glob, relative to this file. In it, {date} is the date of the
# cutoff and {yesterday} the day before, written like 2026-02-01.

timezone: ${timezone} # where your days begin and end

jobs:
  daily:
    job: reconcile # or normalize, card-lag, card-redate
    orders: inbox/orders
    captures: inbox/captures
    refunds: inbox/refunds
    # input: downloads # exports of ${BUILT_IN_NAMES}, as they come
    # bank: statements
    # mappings: # for files in a layout of your own; "daybook inspect FILE" suggests one
    #   orders: orders-mapping.yaml
    # reading:
    #   dateOrder: day-first
    # keepFiles: true # go on counting the files that have left the inbox

    out: results/{date}
    format: csv # or jsonl, parquet, xlsx, sqlite

    schedule: "06:00" # each day, with the midnight before as its cutoff
    # expect: # without these files the day is reported, and does not run
    #   - inbox/captures/{yesterday}.csv
    # waitUntil: "09:00"
    # retries: 2
    # retryAfter: 5m

    # from: 2026-01-01 # the day the books begin; money that belongs before it is carried in
    # terms: 14 # the days that customers have to pay
    # tolerance: { USD: 0.05 } # sets aside breaks up to this amount
    # graceDays: 2 # and those younger than this
    # failOn: new-breaks # makes "daybook run" exit with status 3
    # quietDays: # how long a feed may be empty; by default its own history decides
    #   refunds: 7

    # Alerts go to the Slack-compatible webhook in DAYBOOK_WEBHOOK_URL, if that is set.
    # notify: [failed, feed, breaks]
`;

/** Writes a commented `daybook.yaml` for this machine's zone, and gives its path. It never replaces one. */
export async function initConfig(options: ConfigOptions = {}): Promise<string> {
  const file = configPath(options);
  const { timeZone = 'UTC' } = Intl.DateTimeFormat().resolvedOptions();
  try {
    await writeFile(file, editorHint(file) + template(isTimezone(timeZone) ? timeZone : 'UTC'), { flag: 'wx' });
    return file;
  } catch (error) {
    const problem = hasCode(error, 'EEXIST') ? 'it exists already' : `it cannot be written (${messageOf(error)})`;
    const remedy = words`Name another file with ${option('config')}. Nothing was changed.`;
    throw new InputError({ code: 'config_not_written', at: { file }, problem, remedy });
  }
}
