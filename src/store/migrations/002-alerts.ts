/** What named jobs owe to their webhooks, and what has become of their schedules. */
export const owedAlerts = `
  -- A copy of what daybook.yaml says, for the commands that do not read it. The webhook's URL is never stored.
  CREATE TABLE alert_settings (
    job         TEXT PRIMARY KEY,
    timezone    TEXT NOT NULL,
    notify      TEXT NOT NULL, -- JSON
    variable    TEXT NOT NULL,
    has_webhook INTEGER NOT NULL -- 1 once any command has had a URL for the job
  ) STRICT, WITHOUT ROWID;

  CREATE TABLE owed_alerts (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    job      TEXT NOT NULL,
    alert    TEXT NOT NULL, -- JSON
    owed_at  INTEGER NOT NULL,
    problem  TEXT           -- why the latest try failed
  ) STRICT;

  -- Completed runs whose alerts are still to be written.
  CREATE TABLE unannounced_runs (run TEXT PRIMARY KEY, job TEXT NOT NULL, cutoff INTEGER NOT NULL) STRICT;

  -- A trigger, so that the row commits with the run, whichever command completes it and however that command ends.
  CREATE TRIGGER announce_completed_run AFTER UPDATE OF status ON runs
  WHEN old.status <> 'completed' AND new.status = 'completed' AND new.rebuilds IS NULL AND new.series GLOB 'name:*'
  BEGIN
    INSERT OR IGNORE INTO unannounced_runs
    SELECT new.id, job, cutoff FROM job_days WHERE job = substr(new.series, 6) AND run = new.id;
    INSERT OR IGNORE INTO unannounced_runs
    SELECT new.id, job, new.cutoff FROM job_days WHERE job = substr(new.series, 6) AND new.cutoff IS NOT NULL LIMIT 1;
  END;

  ALTER TABLE job_schedules ADD COLUMN paused INTEGER NOT NULL DEFAULT 0;
`;

/** In format 1 a failed day's problem may quote a customer's row, and a day outlives its run and its evidence. */
export const failedDaysWithoutCells = `
  PRAGMA secure_delete = FAST;
  UPDATE job_days SET problem = coalesce(
    (
      SELECT coalesce((failure ->> '$.fault.at.file') || coalesce(':' || (failure ->> '$.fault.at.line'), '') || ': ', '')
        || 'the run failed; "daybook show ' || id || '" has the cause'
      FROM runs WHERE id = job_days.run AND json_valid(failure)
    ),
    'The run failed.'
  )
  WHERE status = 'failed' AND run IS NOT NULL;
`;
