// Preloaded into the command: kills it as its third piece is about to be committed.
import { Checkpoints } from '../../dist/store/checkpoints.js';

const { add } = Checkpoints.prototype;
let pieces = 0;

Checkpoints.prototype.add = function addOrDie(checkpoint) {
  if (checkpoint.step === 'parse' && ++pieces === 3) process.kill(process.pid, 'SIGKILL');
  return add.call(this, checkpoint);
};
