import { MIGRATIONS } from '../../dist/store/migrate.js';

/** Stands in for a later format. It moves every checkpoint's bytes out and back, so half of it would lose them. */
const NEXT_FORMAT = [
  'CREATE TABLE moved AS SELECT * FROM part_chunks',
  'DELETE FROM part_chunks',
  'INSERT INTO part_chunks SELECT * FROM moved',
  'ALTER TABLE runs ADD COLUMN note TEXT',
];

/** Makes this process a later daybook, until the returned function is called. */
export function addMigration() {
  const released = MIGRATIONS.length;
  MIGRATIONS.push(...NEXT_FORMAT);
  return () => MIGRATIONS.splice(released);
}
