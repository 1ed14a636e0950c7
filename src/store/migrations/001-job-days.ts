/** What named jobs remember, since Temporal forgets a workflow a day after it closes. */
export const jobDays = `
  CREATE TABLE job_days (
    job        TEXT NOT NULL,
    cutoff     INTEGER NOT NULL,
    status     TEXT NOT NULL,
    run        TEXT,
    problem    TEXT,
    changed_at INTEGER NOT NULL,
    fired      INTEGER NOT NULL DEFAULT 0, -- 1 once the schedule has dealt with the day
    PRIMARY KEY (job, cutoff)
  ) STRICT, WITHOUT ROWID;

  CREATE TABLE job_schedules (job TEXT PRIMARY KEY, next_day TEXT NOT NULL) STRICT, WITHOUT ROWID;
`;
