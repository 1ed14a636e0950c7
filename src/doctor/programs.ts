import { sql } from '../core/sql.js';
import { VERSION } from '../core/version.js';
import { engineFor } from '../runs/execute.js';
import { withTemporarySession } from '../runs/temporary-session.js';
import { withHome } from '../runs/with-home.js';
import { homeExists } from '../store/home.js';
import { openSqlite } from '../store/sqlite.js';
import { withTemporaryFolder } from '../store/workspaces.js';
import { fine, type Verdict, warning } from './finding.js';

/** Both databases are native code, so each is made to answer a query. */
export async function checkInstallation(): Promise<Verdict[]> {
  const versions = [`Node ${process.versions.node}`, `SQLite ${sqliteVersion()}`, `DuckDB ${await duckDbVersion()}`];
  return [fine(`daybook ${VERSION}, ${versions.join(', ')}`)];
}

function sqliteVersion(): unknown {
  const database = openSqlite(':memory:', {});
  try {
    return database.prepare('SELECT sqlite_version()').pluck().get();
  } finally {
    database.close();
  }
}

async function duckDbVersion(): Promise<string> {
  const query = sql`SELECT ltrim(version(), 'v') AS version`;
  const { version } = await withTemporarySession((session) => session.one<{ version: string }>(query));
  return version;
}

export async function checkTemporal(home: string): Promise<Verdict[]> {
  if (process.env.DAYBOOK_ENGINE && engineFor({}) === 'direct') return [fine('not used: DAYBOOK_ENGINE is direct')];

  const { serverName } = await import('../worker/temporal/server.js');
  const { presentProgram } = await import('../worker/temporal/embedded/program.js');
  const isEmbedded = serverName() === 'embedded';
  const program = isEmbedded ? await presentProgram() : undefined;
  if (isEmbedded && !program) {
    const remedy = 'The first job installs it. Offline, put it on PATH, set TEMPORAL_ADDRESS or use --engine direct.';
    return [warning('the temporal program is not installed', remedy)];
  }
  const hasWorker = homeExists(home) ? await reachServer(home) : await withTemporaryFolder(reachServer);
  const server = program ? `the embedded server (${program})` : `the server at ${serverName()}`;
  return [fine(`${server} answers${hasWorker ? ', and a worker is running' : ''}`)];
}

/** Goes the way that a job would, as far as the server's first answer. True if the home has a worker. */
async function reachServer(path: string): Promise<boolean> {
  const [{ holdServer }, { openClient }, { hasWorker }] = await Promise.all([
    import('../worker/temporal/server.js'),
    import('../worker/temporal/client.js'),
    import('../worker/temporal/queues.js'),
    // It holds the SDK's native code, which may be missing for this platform.
    import('../worker/temporal/worker.js'),
  ]);
  return withHome({ home: path }, async (home) => {
    const server = await holdServer(home, { notify() {} });
    try {
      const { close } = await openClient(await server.endpoint(), new AbortController().signal);
      close();
      return hasWorker(home);
    } finally {
      await server.release();
    }
  });
}

/** Nothing, unless this machine is to work with others. */
export async function checkObjectStore(): Promise<Verdict[]> {
  if (!process.env.DAYBOOK_OBJECT_STORE) return [];
  const [{ clusterStore }, { checkAccess }] = await Promise.all([
    import('../worker/temporal/server.js'),
    import('../store/s3.js'),
  ]);
  const folder = `${clusterStore()}/`;
  await checkAccess(folder);
  return [fine(`${folder} can be listed`)];
}
