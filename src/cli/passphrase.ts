import { createInterface } from 'node:readline/promises';
import { Writable } from 'node:stream';
import { badOption } from '../core/errors.js';

/** Asks each question in turn, and shows nothing of what is typed. */
async function askUnseen(questions: readonly string[]): Promise<string[]> {
  const nowhere = new Writable({ write: (_chunk, _encoding, done) => done() });
  const terminal = createInterface({ input: process.stdin, output: nowhere, terminal: true, historySize: 0 });
  // While it reads, Ctrl-C is a key and not a signal.
  terminal.on('SIGINT', () => {
    terminal.close();
    process.kill(process.pid, 'SIGINT');
  });
  const lines = terminal[Symbol.asyncIterator]();
  const answers: string[] = [];
  try {
    for (const question of questions) {
      process.stderr.write(question);
      answers.push((await lines.next()).value ?? '');
      process.stderr.write('\n');
    }
    return answers;
  } finally {
    terminal.close();
  }
}

/** Empty where there is no terminal to ask on. */
export async function askPassphrase(): Promise<string> {
  const [passphrase = ''] = process.stdin.isTTY ? await askUnseen(["The bundle's passphrase: "]) : [];
  return passphrase;
}

/** The same, twice, since a bundle under a mistyped passphrase is lost. */
export async function askNewPassphrase(): Promise<string> {
  const questions = ['A passphrase for the bundle: ', 'The same again: '];
  const [passphrase = '', again = ''] = process.stdin.isTTY ? await askUnseen(questions) : [];
  if (passphrase !== again)
    throw badOption('the two passphrases differ', 'Run the command again. Nothing was written.');
  return passphrase;
}
