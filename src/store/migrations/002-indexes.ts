/** These tables only save work, so no seal covers them. */
export const indexes = `
  CREATE TABLE indexes (
    sha256      TEXT NOT NULL,
    checkpoints TEXT NOT NULL, -- JSON
    digest      TEXT PRIMARY KEY
  ) STRICT;

  CREATE TABLE archives (
    sha256  TEXT PRIMARY KEY,
    entries TEXT NOT NULL -- JSON
  ) STRICT;
`;
