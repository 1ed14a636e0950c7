/** The cutoff is computed from the request, which is sealed, so the two can never disagree. */
export const runCutoffs = `
  ALTER TABLE runs ADD COLUMN cutoff INTEGER
    GENERATED ALWAYS AS (iif(json_valid(request), CAST(request ->> '$.settings.cutoff' AS INTEGER), NULL)) VIRTUAL;
  CREATE INDEX runs_by_cutoff ON runs (series, cutoff, position);
`;
