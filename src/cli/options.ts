import { type Command, InvalidArgumentError, Option } from 'commander';
import type { Format } from '../files/write/format.js';
import { JOB_OPTIONS, RUNNING_OPTIONS } from '../runs/job-options.js';
import type { Engine } from '../store/request.js';
import { addFlags, flagFor } from './flags.js';

/** The flags that every command has. */
export interface CommonFlags {
  home?: string;
  json?: boolean;
}

export interface JobFlags extends CommonFlags {
  name?: string;
  out?: string;
  format?: Format;
  engine?: Engine;
  full?: boolean;
}

/** A command's flags, along with `--home`, which may stand anywhere on the line. */
export const flagsOf = <Flags extends CommonFlags>(command: Command): Flags => command.optsWithGlobals() as Flags;

export function positiveInteger(text: string): number {
  if (/^[1-9][0-9]{0,14}$/.test(text)) return Number(text);
  throw new InvalidArgumentError('It must be a whole number from 1 up.');
}

const wordsOf = (text: string): string[] => text.split(',').map((word) => word.trim());

/** Takes words with commas between them, and may be repeated. */
export function listOption(flags: string, description: string, choices?: readonly string[]): Option {
  const help = choices ? `${description} (choices: ${choices.join(', ')})` : description;
  return new Option(flags, help).argParser((text: string, earlier: string[] = []) => {
    if (!choices || wordsOf(text).every((word) => choices.includes(word))) return [...earlier, ...wordsOf(text)];
    throw new InvalidArgumentError(`Choose from ${choices.join(', ')}.`);
  });
}

export const jsonOption = (): Option => new Option('--json', 'Print the result as JSON.');

export const engineOption = (): Option => flagFor(RUNNING_OPTIONS.engine).helpGroup('Options:');

/** For a command that is given its inputs. */
export const addJobOptions = (command: Command): Command =>
  addFlags(command, JOB_OPTIONS).addOption(jsonOption().helpGroup('Running:'));

/** For a command whose job has its name already. */
export const addRunningOptions = (command: Command): Command =>
  addFlags(command, RUNNING_OPTIONS).addOption(jsonOption().helpGroup('Running:'));

export const example = (...lines: string[]): string => ['', 'Example:', ...lines.map((line) => `  ${line}`)].join('\n');
