const appendOnly = (table: string): string => `
  CREATE TRIGGER ${table}_never_change BEFORE UPDATE ON ${table}
    BEGIN SELECT raise(ABORT, '${table} are append-only'); END;
  CREATE TRIGGER ${table}_never_go BEFORE DELETE ON ${table}
    BEGIN SELECT raise(ABORT, '${table} are append-only'); END;`;

/** The chain of seals and the log of acceptances. Neither refers to `runs`, since both outlive a pruned run. */
export const sealsAndAcceptances = `
  CREATE TABLE seals (
    position  INTEGER PRIMARY KEY AUTOINCREMENT,
    kind      TEXT NOT NULL,
    subject   TEXT NOT NULL,
    content   TEXT NOT NULL, -- JSON
    sealed_at INTEGER NOT NULL,
    previous  TEXT NOT NULL,
    seal      TEXT NOT NULL
  ) STRICT;
  CREATE INDEX seals_by_subject ON seals (subject);
  ${appendOnly('seals')}

  CREATE TABLE acceptances (
    position    INTEGER PRIMARY KEY AUTOINCREMENT,
    series      TEXT NOT NULL,
    break_id    TEXT NOT NULL,
    facts       TEXT NOT NULL,
    accepted_by TEXT NOT NULL,
    reason      TEXT NOT NULL,
    run         TEXT NOT NULL,
    accepted_at INTEGER NOT NULL
  ) STRICT;
  CREATE INDEX acceptances_by_break ON acceptances (series, break_id);
  ${appendOnly('acceptances')}
`;
