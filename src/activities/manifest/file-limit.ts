import { InputError } from '../../core/errors.js';

export const MAX_FILES = 100_000;

export const tooManyFiles = (): InputError =>
  new InputError({
    code: 'too_many_files',
    problem: `the inputs hold more than the ${MAX_FILES.toLocaleString('en-US')} files that a run takes`,
    remedy: 'Name fewer, or join small files together.',
  });
