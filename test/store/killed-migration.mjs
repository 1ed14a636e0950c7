// Loaded into a command with `node --import`. It kills the process part of the way through the migration to format 2.
import Sqlite from 'better-sqlite3';

const { exec } = Sqlite.prototype;
const marker = process.env.KILL_AFTER;

Sqlite.prototype.exec = function (statements) {
  if (!statements.includes(marker)) return exec.call(this, statements);
  // With so small a cache, the unfinished work reaches the disk.
  this.pragma('cache_size = 1');
  exec.call(this, statements.slice(0, statements.indexOf(marker) + marker.length));
  process.kill(process.pid, 'SIGKILL');
};
