import { type Dirent, existsSync, lstatSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { type FileSystemAdapter, globSync } from 'tinyglobby';
import { hasCode } from '../../core/errors.js';

export { isDynamicPattern } from 'tinyglobby';

/**
 * The files that a pattern matches, in order. tinyglobby passes over whatever it cannot read, which would leave records
 * out unnoticed. So here a folder that cannot be listed is an error, and a broken link is listed and fails when opened.
 */
export function matchingFiles(pattern: string, cwd: string): string[] {
  const failures: unknown[] = [];
  function list(folder: string): Dirent[] {
    try {
      return readdirSync(folder, { withFileTypes: true });
    } catch (error) {
      if (!hasCode(error, 'ENOENT', 'ENOTDIR')) failures.push(error);
      return [];
    }
  }
  const isBroken = (link: string): boolean => !existsSync(link);
  const fs = {
    readdirSync: list,
    realpathSync: (link: string) => (isBroken(link) ? link : realpathSync(link)),
    statSync: (path: string) => (isBroken(path) ? lstatSync(path) : statSync(path)),
  } as unknown as FileSystemAdapter;

  // Only root can list the folder that a file system keeps for its repairs.
  const paths = globSync(pattern, { cwd, absolute: true, ignore: '**/lost+found/**', fs });
  if (failures.length > 0) throw failures[0];
  return paths.sort();
}
