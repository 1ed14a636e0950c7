import { createRequire } from 'node:module';

/** `import` would first parse each of the package's two hundred files for its exports, which doubles the wait. */
export const loadDuckDb = (): typeof import('@duckdb/node-api') => createRequire(import.meta.url)('@duckdb/node-api');
