/** Times are UTC microseconds. Columns marked JSON hold what `docs/storage.md` describes. */
export const runsAndCheckpoints = `
  CREATE TABLE home (id TEXT NOT NULL) STRICT;
  INSERT INTO home VALUES (lower(hex(randomblob(8))));

  CREATE TABLE runs (
    position    INTEGER PRIMARY KEY AUTOINCREMENT,
    id          TEXT NOT NULL UNIQUE,
    job         TEXT NOT NULL,
    series      TEXT NOT NULL,
    request     TEXT NOT NULL, -- JSON
    version     TEXT NOT NULL,
    rules       TEXT,          -- JSON; null until the run completes
    engine      TEXT NOT NULL,
    owner       TEXT NOT NULL,
    status      TEXT NOT NULL CHECK (status IN ('running', 'completed', 'failed', 'cancelled')),
    failure     TEXT,          -- JSON
    notices     TEXT,          -- JSON; null until the manifest is whole
    rebuilds    TEXT,          -- set on a passing run that only recomputes another's checkpoints
    started_at  INTEGER NOT NULL,
    finished_at INTEGER
  ) STRICT;
  CREATE INDEX runs_by_series ON runs (series, position);

  CREATE TABLE run_files (
    run      TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    position INTEGER NOT NULL,
    role     TEXT NOT NULL,
    name     TEXT NOT NULL,
    path     TEXT NOT NULL,
    sha256   TEXT NOT NULL,
    bytes    INTEGER NOT NULL,
    PRIMARY KEY (run, position)
  ) STRICT, WITHOUT ROWID;

  CREATE TABLE run_steps (
    run        TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    name       TEXT NOT NULL,
    position   INTEGER NOT NULL,
    item       TEXT,
    status     TEXT NOT NULL CHECK (status IN ('running', 'completed', 'failed')),
    attempts   INTEGER NOT NULL,
    reused     INTEGER NOT NULL DEFAULT 0,
    rows       INTEGER NOT NULL DEFAULT 0,
    checkpoint INTEGER,
    first_at   INTEGER NOT NULL,
    started_at INTEGER NOT NULL,
    ms         INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (run, name, position)
  ) STRICT, WITHOUT ROWID;

  CREATE TABLE checkpoints (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    key     TEXT NOT NULL,
    step    TEXT NOT NULL,
    version TEXT NOT NULL,
    made_by TEXT NOT NULL,
    tables  TEXT NOT NULL, -- JSON
    facts   TEXT NOT NULL, -- JSON
    needs   TEXT NOT NULL, -- JSON
    digest  TEXT NOT NULL
  ) STRICT;
  CREATE INDEX checkpoints_by_key ON checkpoints (key);

  CREATE TABLE parts (sha256 TEXT PRIMARY KEY, bytes INTEGER NOT NULL) STRICT, WITHOUT ROWID;

  CREATE TABLE part_chunks (
    sha256   TEXT NOT NULL,
    position INTEGER NOT NULL,
    data     BLOB NOT NULL,
    UNIQUE (sha256, position)
  ) STRICT;

  CREATE TABLE fingerprints (
    path     TEXT PRIMARY KEY,
    stamp    TEXT NOT NULL,
    sha256   TEXT NOT NULL,
    taken_at INTEGER NOT NULL
  ) STRICT, WITHOUT ROWID;

  CREATE TABLE publications (draft TEXT PRIMARY KEY, folder TEXT NOT NULL, owner TEXT NOT NULL) STRICT, WITHOUT ROWID;
`;
