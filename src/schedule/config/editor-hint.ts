import { dirname, isAbsolute, relative, sep } from 'node:path';
import { fileURLToPath } from 'node:url';

// The build writes it.
const SCHEMA = new URL('../../daybook.schema.json', import.meta.url);

/** The comment by which an editor finds the schema. Inside a project the path is relative, so the project can move. */
export function editorHint(configFile: string): string {
  const path = relative(dirname(configFile), fileURLToPath(SCHEMA));
  const isInside = !path.startsWith('..') && !isAbsolute(path);
  return `# yaml-language-server: $schema=${isInside ? `./${path.split(sep).join('/')}` : SCHEMA.href}\n`;
}
