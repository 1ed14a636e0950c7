/** How far each of a job's sources has been pulled, and the evidence that holds its pages. */
export const pulls = `
  CREATE TABLE pulls (
    job TEXT NOT NULL,
    source TEXT NOT NULL,
    state TEXT NOT NULL,
    PRIMARY KEY (job, source)
  ) STRICT;

  CREATE TABLE pulled_files (
    id INTEGER PRIMARY KEY,
    job TEXT NOT NULL,
    source TEXT NOT NULL,
    name TEXT NOT NULL,
    sha256 TEXT NOT NULL,
    bytes INTEGER NOT NULL,
    records INTEGER NOT NULL,
    UNIQUE (job, source, sha256)
  ) STRICT;
`;
