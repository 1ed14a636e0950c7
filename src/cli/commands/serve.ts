import { type Command, InvalidArgumentError } from 'commander';
import { InputError, messageOf } from '../../errors.js';
import type { ServiceEvent } from '../../jobs/events.js';
import { EXIT } from '../exit.js';
import { stopOnSignals } from '../interrupt.js';
import { type CommonFlags, example, flagsOf } from '../options.js';
import { configOption } from './jobs.js';

interface ServeFlags extends CommonFlags {
  config?: string;
  port?: number;
  temporalUi?: string;
}

function portNumber(text: string): number {
  if (/^\d{1,5}$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError('It must be a whole number from 0 to 65535.');
}

export function addServeCommand(program: Command): void {
  program
    .command('serve')
    .summary('run the scheduled jobs, and answer on a local port')
    .description(
      'Keep a worker running and the schedules of daybook.yaml in step with it, until Ctrl-C.\n' +
        'It logs JSON lines to stderr, and answers /healthz and /metrics on 127.0.0.1.',
    )
    .addOption(configOption())
    .option('--port <n>', 'the port to listen on (default: 8480, or a free one)', portNumber)
    .option('--temporal-ui <url>', "the address of Temporal's web UI, for links (default: DAYBOOK_TEMPORAL_UI)")
    .addHelpText('after', example('daybook serve --port 8480'))
    .action((_flags, command) => runServe(flagsOf(command)));
}

function log(event: ServiceEvent): void {
  console.error(JSON.stringify({ time: new Date().toISOString(), ...event }));
}

async function runServe(flags: ServeFlags): Promise<void> {
  const { signal, release } = stopOnSignals();
  try {
    const { serve } = await import('../../server/serve.js');
    await serve({ ...flags, signal, log });
  } catch (error) {
    // What stops it from starting is for the person who started it.
    if (error instanceof InputError) throw error;
    log({ level: 'error', event: 'crashed', message: messageOf(error) });
    process.exitCode = EXIT.failed;
  } finally {
    release();
  }
}
