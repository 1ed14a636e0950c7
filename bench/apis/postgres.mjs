import { execFileSync } from 'node:child_process';
import { chownSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import pg from 'pg';

const DEBIAN = '/usr/lib/postgresql';

/** PostgreSQL refuses to run as root. */
function serverUser() {
  if (process.getuid() !== 0) return {};
  const [uid, gid] = ['-u', '-g'].map((flag) => Number(execFileSync('id', [flag, 'nobody'])));
  return { uid, gid };
}

/** Starts a real server of Debian's PostgreSQL in a temporary folder. It listens on a Unix socket there, and on no port. */
export async function startPostgres() {
  const programs = join(DEBIAN, String(Math.max(...readdirSync(DEBIAN).map(Number))), 'bin');
  const folder = mkdtempSync(join(tmpdir(), 'daybook-pg-'));
  const data = join(folder, 'data');
  const user = serverUser();
  if (user.uid) chownSync(folder, user.uid, user.gid);
  const run = (program, ...args) =>
    execFileSync(join(programs, program), args, { ...user, cwd: folder, stdio: 'pipe' });

  run('initdb', '--pgdata', data, '--username', 'owner', '--encoding', 'UTF8', '--no-locale', '--no-sync');
  writeFileSync(join(data, 'pg_hba.conf'), 'local all owner trust\nlocal all all scram-sha-256\n');
  const settings = `-c listen_addresses= -c unix_socket_directories=${folder} -c port=5432 -c fsync=off`;
  run('pg_ctl', 'start', '--wait', '--pgdata', data, '--log', join(folder, 'log'), '-o', settings);

  const urlOf = (login) => `postgres://${login}@/postgres?host=${folder}&port=5432`;
  const connect = async () => {
    const client = new pg.Client(urlOf('owner'));
    await client.connect();
    return client;
  };
  const owner = await connect();
  return {
    owner,
    urlOf,
    connect,
    psql: join(programs, 'psql'),
    async stop() {
      await owner.end();
      run('pg_ctl', 'stop', '--pgdata', data, '--mode', 'immediate');
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
