/** What the cache holds beside checkpoints' tables. It only saves work, so no seal covers it. */
export const indexes = `
  CREATE TABLE indexes (
    sha256      TEXT NOT NULL,
    checkpoints TEXT NOT NULL, -- JSON
    digest      TEXT PRIMARY KEY
  ) STRICT;
`;
