/** One log for all that people decide. Each acceptance moves into it under the same position, which its seal names. */
export const decisions = `
  CREATE TABLE decisions (
    position   INTEGER PRIMARY KEY AUTOINCREMENT,
    kind       TEXT NOT NULL,
    series     TEXT NOT NULL,
    subject    TEXT NOT NULL,
    details    TEXT NOT NULL, -- JSON
    decided_by TEXT NOT NULL,
    reason     TEXT NOT NULL,
    run        TEXT NOT NULL,
    decided_at INTEGER NOT NULL
  ) STRICT;
  CREATE INDEX decisions_by_subject ON decisions (series, kind, subject);

  -- The count carries on, so that an acceptance that was removed from the end stays a gap.
  INSERT INTO sqlite_sequence SELECT 'decisions', seq FROM sqlite_sequence WHERE name = 'acceptances';
  INSERT INTO decisions
    SELECT position, 'accept', series, break_id, json_object('facts', facts), accepted_by, reason, run, accepted_at
    FROM acceptances;
  DROP TABLE acceptances;

  CREATE TRIGGER decisions_never_change BEFORE UPDATE ON decisions
    BEGIN SELECT raise(ABORT, 'decisions are append-only'); END;
  CREATE TRIGGER decisions_never_go BEFORE DELETE ON decisions
    BEGIN SELECT raise(ABORT, 'decisions are append-only'); END;
`;
