import { extname } from 'node:path';
import type { Command } from 'commander';
import { badOption } from '../core/errors.js';
import { FORMATS } from '../files/write/format.js';
import type { JobFlags } from './options.js';

const hasFlag = (command: Command, flag: string): boolean => command.options.some(({ long }) => long === flag);

/** Commander would only count the words that are left over, and name none. */
function refuseStrayWord(command: Command): void {
  const { args, registeredArguments } = command;
  const stray = args[registeredArguments.length];
  if (stray === undefined || registeredArguments.at(-1)?.variadic) return;
  const remedy = hasFlag(command, '--input')
    ? 'Put a flag such as --input before a path, and quote a value that has spaces.'
    : 'Quote a value that has spaces. Add --help to see the options.';
  throw badOption(`${command.name()} does not expect ${JSON.stringify(stray)}`, remedy);
}

/** `--out january.xlsx` would make a folder of that name, with CSV files in it. */
function refuseFileAsFolder(command: Command): void {
  const { out, format } = command.opts<JobFlags>();
  if (out === undefined || format !== undefined || !hasFlag(command, '--format')) return;
  const meant = FORMATS.find((each) => extname(out).toLowerCase() === `.${each}`);
  if (meant === undefined) return;
  throw badOption(
    `--out takes a folder, and ${JSON.stringify(out)} looks like a file`,
    `Name a folder and give the format, such as --out results --format ${meant}.`,
  );
}

/** Stops a command line that parses, but cannot be what was meant. */
export function refuseMistakes(command: Command): void {
  refuseStrayWord(command);
  refuseFileAsFolder(command);
}
