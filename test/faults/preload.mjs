// Loaded into a command or a worker with `node --import`, to bring on the fault that FAULT describes.
import { readFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { at, watch } from './operations.mjs';

const { action, moment, folder } = JSON.parse(process.env.FAULT);

const ACTIONS = {
  kill: () => process.kill(process.pid, 'SIGKILL'),
  pause: () => process.kill(process.pid, 'SIGSTOP'),
  killServer() {
    const { serverPid } = JSON.parse(readFileSync(join(folder, 'home/temporal/server.json'), 'utf8'));
    process.kill(serverPid, 'SIGKILL');
  },
};

function strike() {
  writeSync(2, 'struck\n');
  ACTIONS[action]();
}

if (action) watch(folder, at(moment, strike));
