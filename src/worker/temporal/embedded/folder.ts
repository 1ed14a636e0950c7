import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** Where a server that has finished starting is found. */
export interface ServerRecord {
  port: number;
  serverPid: number;
  keeperPid: number;
}

/** The files through which a home's commands share one embedded server. */
export class ServerFolder {
  /** Shared by every command that uses the server; exclusive while the server is stopped. */
  readonly usersLock: string;
  /** Held by the keeper for as long as it lives. Nothing else stops two servers from opening one database. */
  readonly keeperLock: string;
  readonly record: string;
  readonly database: string;
  /** Encrypts payloads. It is written after the first successful start, so it also shows that the database is whole. */
  readonly key: string;
  readonly log: string;

  constructor(readonly path: string) {
    this.usersLock = join(path, 'users.lock');
    this.keeperLock = join(path, 'keeper.lock');
    this.record = join(path, 'server.json');
    this.database = join(path, 'server.db');
    this.key = join(path, 'payload.key');
    this.log = join(path, 'server.log');
  }

  readRecord(): ServerRecord | undefined {
    return existsSync(this.record) ? JSON.parse(readFileSync(this.record, 'utf8')) : undefined;
  }

  writeWhole(file: string, content: string | Uint8Array): void {
    writeFileSync(`${file}.new`, content, { mode: 0o600, flush: true });
    renameSync(`${file}.new`, file);
  }
}
