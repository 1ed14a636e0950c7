// Wraps the file system, SQLite, DuckDB and `fetch` from outside, so that the product needs no hooks.
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { callbackify, promisify } from 'node:util';
import Sqlite from 'better-sqlite3';
import { loadDuckDb } from '../../dist/duckdb/duckdb.js';

const FILE_READS = ['open', 'stat', 'lstat', 'readdir', 'readFile'];
const FILE_WRITES = ['mkdir', 'writeFile', 'copyFile', 'rename', 'chmod', 'rm'];
const STORE_WRITE =
  /^\s*(INSERT|UPDATE|DELETE|REPLACE|CREATE|ALTER|COMMIT|WITH used|user_version =|incremental_vacuum)/;
const FRAMES_NAMED = 2;

const pathsOpen = new Map();
let watcher;
let isNested = false;

/**
 * Calls `listener` before each operation under `folder`, until the returned function is called. The listener may throw,
 * to fail the operation, or return a function to be called once the operation has succeeded.
 */
export function watch(folder, listener) {
  watcher = { folder, listener };
  return () => {
    watcher = undefined;
  };
}

const verbOf = ({ name, statement }) => statement?.trim().split(/\s/)[0] ?? name;

/** Where in the product the operation comes from. */
function siteOf(operation) {
  const limit = Error.stackTraceLimit;
  Error.stackTraceLimit = 16;
  const frames = [...new Error().stack.matchAll(/^\s+at (?!async).*\/dist\/(\S+:\d+):\d+/gm)].map(([, place]) => place);
  Error.stackTraceLimit = limit;
  const callers = frames.filter((place) => !place.startsWith('store/store.js')).slice(0, FRAMES_NAMED);
  return [verbOf(operation), ...callers].join(' ');
}

function unwatched(work) {
  isNested = true;
  try {
    return work();
  } finally {
    isNested = false;
  }
}

function wrap(owner, method, describe, { isAsync = false } = {}) {
  const original = owner[method];
  function watched(...args) {
    const operation = watcher && !isNested && describe.apply(this, args);
    const isOurs = operation && String(operation.target ?? operation.path).startsWith(watcher.folder);
    if (!isOurs) return original.apply(this, args);

    const { listener } = watcher;
    const site = listener.wants?.(verbOf(operation)) === false ? undefined : siteOf(operation);
    const after = unwatched(() => listener({ ...operation, site, isAsync }));
    const done = (result) => {
      if (operation.name === 'open') pathsOpen.set(result.fd ?? result, operation.path);
      if (typeof after === 'function') unwatched(after);
      return result;
    };
    const result = unwatched(() => original.apply(this, args));
    return isAsync ? result.then(done) : done(result);
  }
  async function watchedAsync(...args) {
    return watched.apply(this, args);
  }
  owner[method] = isAsync ? watchedAsync : watched;
}

function wrapFiles() {
  for (const name of [...FILE_READS, ...FILE_WRITES]) {
    const describe = (path, second, third) => ({
      layer: 'file',
      name,
      path,
      target: name === 'rename' || name === 'copyFile' ? second : undefined,
      isNew: !fs.existsSync(name === 'copyFile' ? second : path),
      flushes: Boolean(third?.flush),
      takesSpace: ['mkdir', 'writeFile', 'copyFile'].includes(name) && !(name === 'mkdir' && fs.existsSync(path)),
    });
    wrap(fs, `${name}Sync`, describe);
    wrap(fs.promises, name, describe, { isAsync: true });
  }
  const describeSync = (descriptor) => ({ layer: 'file', name: 'sync', path: pathsOpen.get(descriptor) });
  wrap(fs, 'fsyncSync', describeSync);
  const promised = { fsync: promisify(fs.fsync) };
  wrap(promised, 'fsync', describeSync, { isAsync: true });
  fs.fsync = callbackify(promised.fsync);
  syncBuiltinESMExports();
}

async function wrapOpenFiles() {
  const sample = await fs.promises.open(new URL(import.meta.url));
  await sample.close();
  for (const name of ['truncate', 'appendFile', 'datasync']) {
    function describe() {
      return { layer: 'file', name, path: pathsOpen.get(this.fd), takesSpace: name === 'appendFile' };
    }
    wrap(Object.getPrototypeOf(sample), name, describe, { isAsync: true });
  }
}

function wrapFetch() {
  wrap(globalThis, 'fetch', () => ({ layer: 'network', name: 'fetch', path: watcher.folder }), { isAsync: true });
}

function wrapSqlite() {
  const describe = (database, statement) =>
    STORE_WRITE.test(statement) && { layer: 'store', path: database.name, statement, database, takesSpace: true };
  const sample = new Sqlite(':memory:');
  for (const method of ['run', 'get']) {
    wrap(Object.getPrototypeOf(sample.prepare('SELECT 1')), method, function () {
      return describe(this.database, this.source);
    });
  }
  sample.close();
  for (const method of ['exec', 'pragma']) {
    wrap(Sqlite.prototype, method, function (statement) {
      return describe(this, statement);
    });
  }
}

function wrapDuckDb() {
  function describe(query) {
    const path = /^\s*COPY[\s\S]*\sTO '([^']+)'/.exec(query)?.[1];
    return path && { layer: 'table', name: 'COPY', path, isNew: true, takesSpace: true };
  }
  wrap(loadDuckDb().DuckDBConnection.prototype, 'run', describe, { isAsync: true });
}

const CAUSES = {
  broken: { code: 'EIO', text: 'Input/output error', sqlite: ['disk I/O error', 'SQLITE_IOERR_WRITE'] },
  full: { code: 'ENOSPC', text: 'No space left on device', sqlite: ['database or disk is full', 'SQLITE_FULL'] },
};

/** The error that the operation's library gives when the disk is `broken` or `full`. */
export function errorOf({ layer, name, path }, cause) {
  const { code, text, sqlite } = CAUSES[cause];
  if (layer === 'network') return new TypeError('fetch failed', { cause: new Error('other side closed') });
  if (layer === 'store') return new Sqlite.SqliteError(...sqlite);
  if (layer === 'table') return new Error(`IO Error: Could not write file "${path}": ${text}`);
  return Object.assign(new Error(`${code}: ${text.toLowerCase()}, ${name} '${path}'`), { code, path, syscall: name });
}

/** A listener that calls `strike` at a moment: the nth operation from one site. */
export function at({ site, nth }, strike) {
  let seen = 0;
  const listener = (operation) => (operation.site === site && ++seen === nth ? strike(operation) : undefined);
  // Finding a site takes a stack trace, which most operations can be spared.
  return Object.assign(listener, { wants: (verb) => seen < nth && site.split(' ')[0] === verb });
}

wrapFiles();
await wrapOpenFiles();
wrapFetch();
wrapSqlite();
wrapDuckDb();
