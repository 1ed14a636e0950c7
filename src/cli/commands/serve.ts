import { type Command, InvalidArgumentError } from 'commander';
import { InputError } from '../../core/errors.js';
import { discreetMessage } from '../../core/failure.js';
import type { ServiceEvent } from '../../schedule/service/events.js';
import { EXIT } from '../exit.js';
import { interruptible } from '../interrupt.js';
import { type CommonFlags, example, flagsOf, repeatable } from '../options.js';
import { printableJson } from '../text.js';
import { configOption } from './jobs.js';

interface ServeFlags extends CommonFlags {
  config?: string;
  port?: number;
  host?: string;
  allowHost?: string[];
  temporalUi?: string;
}

function portNumber(text: string): number {
  if (/^\d{1,5}$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError('It must be a whole number from 0 to 65535.');
}

export function addServeCommand(program: Command): void {
  program
    .command('serve')
    .summary('open the web console, and run the scheduled jobs')
    .description(
      'Serve the web console and its API, and run the schedules of daybook.yaml, until Ctrl-C.\n' +
        'It logs JSON lines to stderr, and answers /healthz and /metrics.\n' +
        'It always asks for a token: DAYBOOK_TOKEN, or else one that it keeps in the file "token" in the home and\n' +
        'shows on a terminal as a link. DAYBOOK_READ_TOKEN is a second one, which can change nothing.',
    )
    .addOption(configOption())
    .option('--port <n>', 'the port to listen on (default: 8480, or a free one)', portNumber)
    .option('--host <address>', 'the address to listen on; any but loopback needs DAYBOOK_TOKEN (default: 127.0.0.1)')
    .addOption(repeatable('--allow-host <name>', 'another name that it is reached by (default: DAYBOOK_ALLOWED_HOSTS)'))
    .option('--temporal-ui <url>', "the address of Temporal's web UI, for links (default: DAYBOOK_TEMPORAL_UI)")
    .addHelpText('after', example('daybook serve --port 8480'))
    .action((_flags, command) => runServe(flagsOf(command)));
}

function log(event: ServiceEvent): void {
  console.error(printableJson(JSON.stringify({ time: new Date().toISOString(), ...event })));
}

/** The link holds the token, so it goes to a person's terminal and never to a file, a pipe or a journal. */
export function showSignInLink(link: string, streams = [process.stdout, process.stderr]): void {
  streams.find((stream) => stream.isTTY)?.write(`\nTo sign in, open this link and keep it to yourself:\n  ${link}\n\n`);
}

async function runServe(flags: ServeFlags): Promise<void> {
  try {
    await interruptible(async (signal) => {
      const { serve } = await import('../../server/serve.js');
      await serve({ ...flags, signal, log, onSignInLink: showSignInLink });
    });
  } catch (error) {
    // What stops it from starting is for the person who started it.
    if (error instanceof InputError) throw error;
    log({ level: 'error', event: 'crashed', message: discreetMessage(error) });
    process.exitCode = EXIT.failed;
  }
}
