// Loaded into a command with `node --import`, to bring on the trouble that TROUBLE names.
import { once } from 'node:events';
import { createRequire } from 'node:module';
import { Context } from '@temporalio/activity';
import { Parts } from '../../dist/store/parts.js';
import { StepLog } from '../../dist/store/steps.js';

const [trouble, detail] = process.env.TROUBLE.split(' ');

function before(type, method, interfere) {
  const original = type.prototype[method];
  type.prototype[method] = function (...args) {
    const waiting = interfere(...args);
    return waiting ? waiting.then(() => original.apply(this, args)) : original.apply(this, args);
  };
}

const TROUBLES = {
  /** SIGKILL when the named step has done its work and has not yet recorded it. */
  kill() {
    before(StepLog, 'finish', ({ name }) => {
      if (name === detail) process.kill(process.pid, 'SIGKILL');
    });
  },

  /** The classify step waits until it is cancelled, or a line comes on stdin. */
  hold() {
    let released = false;
    before(Parts, 'put', async () => {
      const { info, cancelled } = Context.current();
      if (released || info.activityType !== 'classify') return;
      console.error('holding');
      await Promise.race([cancelled, once(process.stdin, 'data')]).finally(() => process.stdin.destroy());
      released = true;
    });
  },

  /** The first so many attempts at the classify step fail. */
  fail() {
    before(Parts, 'put', () => {
      const { activityType, attempt } = Context.current().info;
      if (activityType === 'classify' && attempt <= Number(detail)) throw new Error('the disk hiccuped');
    });
  },

  /** No trouble: says whether the SDK's worker was loaded. */
  watch() {
    process.on('exit', () => {
      const loaded = Object.keys(createRequire(import.meta.url).cache);
      console.error(`worker loaded: ${loaded.some((path) => /@temporalio.worker/.test(path))}`);
    });
  },
};

TROUBLES[trouble]();
