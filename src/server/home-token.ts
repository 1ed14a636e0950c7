import { randomBytes } from 'node:crypto';
import { lstatSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

export const tokenFile = (home: string): string => join(home, 'token');

/** A file that somebody else wrote, or could read, is no secret. */
function isPrivate(file: string): boolean {
  const stats = lstatSync(file, { throwIfNoEntry: false });
  return stats?.isFile() === true && stats.uid === process.getuid?.() && (stats.mode & 0o077) === 0;
}

/** The operator's token where none is set. It is made once and kept, so that links and scripts outlast a restart. */
export function homeToken(home: string): string {
  const file = tokenFile(home);
  const kept = isPrivate(file) ? readFileSync(file, 'utf8').trim() : '';
  if (/^[0-9a-f]{64}$/.test(kept)) return kept;

  const token = randomBytes(32).toString('hex');
  rmSync(file, { force: true });
  writeFileSync(file, `${token}\n`, { flag: 'wx', mode: 0o600 });
  return token;
}
