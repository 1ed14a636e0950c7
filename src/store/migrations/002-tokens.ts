/** The people who may use the console. A token itself is never stored. */
export const personalTokens = `
  CREATE TABLE tokens (
    name     TEXT PRIMARY KEY,
    role     TEXT NOT NULL CHECK (role IN ('operator', 'auditor')),
    sha256   TEXT NOT NULL UNIQUE,
    added_at INTEGER NOT NULL
  ) STRICT, WITHOUT ROWID;
`;
