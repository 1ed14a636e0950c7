import type { Command } from 'commander';
import { InputError } from '../../core/errors.js';
import { discreetMessage } from '../../core/failure.js';
import type { ServiceEvent } from '../../schedule/service/events.js';
import { SERVE_OPTIONS } from '../../server/options.js';
import { EXIT } from '../exit.js';
import { addFlags, optionsFrom } from '../flags.js';
import { interruptible } from '../interrupt.js';
import { type CommonFlags, example, flagsOf } from '../options.js';
import { printableJson } from '../text.js';

export function addServeCommand(program: Command): void {
  addFlags(program.command('serve'), SERVE_OPTIONS)
    .summary('open the web console, and run the scheduled jobs')
    .description(
      'Serve the web console and its API, and run the schedules of daybook.yaml, until Ctrl-C.\n' +
        'It logs JSON lines to stderr, and answers /healthz and /metrics.\n' +
        'It always asks for a token: DAYBOOK_TOKEN, or else one that it keeps in the file "token" in the home and\n' +
        'shows on a terminal as a link. DAYBOOK_READ_TOKEN is a second one, which can change nothing.',
    )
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

async function runServe(flags: CommonFlags): Promise<void> {
  try {
    await interruptible(async (signal) => {
      const { serve } = await import('../../server/serve.js');
      await serve({
        ...optionsFrom(SERVE_OPTIONS, flags),
        home: flags.home,
        signal,
        log,
        onSignInLink: showSignInLink,
      });
    });
  } catch (error) {
    // What stops it from starting is for the person who started it.
    if (error instanceof InputError) throw error;
    log({ level: 'error', event: 'crashed', message: discreetMessage(error) });
    process.exitCode = EXIT.failed;
  }
}
