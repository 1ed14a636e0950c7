/**
 * A daily job reads nearly the same files every day, and reuses their parse steps. Each such row is stored once, and a
 * run names spans of them. The views give the rows as format 1 had them, which is what a run's seal covers.
 */
export const sharedRows = `
  CREATE TABLE files (
    id     INTEGER PRIMARY KEY,
    role   TEXT NOT NULL,
    name   TEXT NOT NULL,
    path   TEXT NOT NULL,
    sha256 TEXT NOT NULL,
    bytes  INTEGER NOT NULL
  ) STRICT;
  CREATE INDEX files_by_name ON files (name, sha256);

  CREATE TABLE file_spans (
    run      TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    position INTEGER NOT NULL,
    first    INTEGER NOT NULL,
    last     INTEGER NOT NULL,
    PRIMARY KEY (run, position)
  ) STRICT, WITHOUT ROWID;

  -- Each earlier run gets rows of its own, in one span.
  CREATE TABLE numbered AS
    SELECT row_number() OVER (ORDER BY runs.position, run_files.position) AS id, run_files.*
    FROM run_files JOIN runs ON runs.id = run;
  INSERT INTO files SELECT id, role, name, path, sha256, bytes FROM numbered;
  INSERT INTO file_spans SELECT run, min(position), min(id), max(id) FROM numbered GROUP BY run, id - position;
  DROP TABLE numbered;
  DROP TABLE run_files;

  CREATE VIEW run_files AS
    SELECT run, position + id - first AS position, role, name, path, sha256, bytes
    FROM file_spans CROSS JOIN files ON id BETWEEN first AND last;

  CREATE TABLE parses (id INTEGER PRIMARY KEY, item TEXT, rows INTEGER NOT NULL, checkpoint INTEGER) STRICT;
  CREATE INDEX parses_by_checkpoint ON parses (checkpoint);

  CREATE TABLE parse_spans (
    run       TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    position  INTEGER NOT NULL,
    first     INTEGER NOT NULL,
    last      INTEGER NOT NULL,
    reused_at INTEGER NOT NULL,
    PRIMARY KEY (run, position)
  ) STRICT, WITHOUT ROWID;

  CREATE VIEW reused_parses AS
    SELECT run, 'parse' AS name, position + id - first AS position, item, 'completed' AS status, 0 AS attempts,
      1 AS reused, rows, checkpoint, reused_at AS first_at, reused_at AS started_at, 0 AS ms
    FROM parse_spans CROSS JOIN parses ON id BETWEEN first AND last;

  CREATE VIEW all_steps AS SELECT * FROM run_steps UNION ALL SELECT * FROM reused_parses;
`;
