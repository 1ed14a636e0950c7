import type { Command } from 'commander';
import { oneOf } from '../../core/options/values.js';
import { formatInstant } from '../../core/time.js';
import { CONFIG_OPTIONS } from '../../schedule/options.js';
import type { Person, Tokens } from '../../store/tokens.js';
import { addFlags, optionsFrom } from '../flags.js';
import { type CommonFlags, example, flagsOf, jsonOption } from '../options.js';
import { print, printable, table } from '../text.js';

const ROLE_OPTIONS = {
  role: {
    kind: oneOf(['operator', 'auditor']),
    flag: '--role <role>',
    help: 'An operator may do everything. An auditor sees everything and changes nothing.',
    required: true,
  },
} as const;

/** The tokens of the home that `daybook serve` would use. Only adding one makes that home. */
async function withTokens<Result>(
  flags: CommonFlags,
  opening: 'withHome' | 'withExistingHome',
  work: (tokens: Tokens) => Result,
): Promise<Result> {
  const { homeFor } = await import('../../schedule/config/load.js');
  const homes = await import('../../runs/with-home.js');
  const home = homeFor({ ...optionsFrom(CONFIG_OPTIONS, flags), home: flags.home });
  return homes[opening]({ home }, ({ tokens }) => work(tokens));
}

const shown = ({ name, role, addedAt }: Person) => ({
  name,
  role,
  addedAt: formatInstant(BigInt(addedAt)).replace(/\.\d+/, ''),
});

async function add(name: string, flags: CommonFlags): Promise<void> {
  const { role } = optionsFrom(ROLE_OPTIONS, flags);
  const { token, ...person } = await withTokens(flags, 'withHome', (tokens) => tokens.add(name, role));
  print(flags, { ...shown(person), token }, () => [
    `${printable(person.name)} can now sign in to the console as an ${role}, with this token:`,
    `  ${token}`,
    'Pass it on in private. daybook keeps only its hash, and cannot show it again.',
  ]);
}

async function list(flags: CommonFlags): Promise<void> {
  const people = (await withTokens(flags, 'withExistingHome', (tokens) => tokens.list())).map(shown);
  const rows = people.map(({ name, role, addedAt }) => [name, role, addedAt]);
  print(flags, people, () => [
    rows.length > 0 ? table(['Name', 'Role', 'Added'], rows) : 'Nobody has a token of their own.',
  ]);
}

async function revoke(name: string, flags: CommonFlags): Promise<void> {
  const person = await withTokens(flags, 'withExistingHome', (tokens) => tokens.revoke(name));
  print(flags, shown(person), () => [
    `The token of ${printable(person.name)} no longer works, and every browser that used it is signed out.`,
  ]);
}

export function addTokenCommands(program: Command): void {
  const token = program
    .command('token')
    .summary('give people their own tokens for the console')
    .description('Give each person a token for the console. Their decisions then carry their name.')
    .addHelpText('after', example('daybook token add finance --role operator'));
  const subcommand = (name: string, description: string, ...examples: string[]): Command =>
    addFlags(token.command(name), CONFIG_OPTIONS)
      .description(description)
      .addOption(jsonOption())
      .addHelpText('after', example(...examples));

  addFlags(subcommand('add', 'Make a token, and show it once.', 'daybook token add audit --role auditor'), ROLE_OPTIONS)
    .argument('<name>', "the person's name, as it will stand beside their decisions")
    .action((name: string, _flags, command) => add(name, flagsOf(command)));
  subcommand('list', 'List who has a token.', 'daybook token list').action((_flags, command) => list(flagsOf(command)));
  subcommand('revoke', 'End a token and its sessions at once.', 'daybook token revoke audit')
    .argument('<name>', 'whose token')
    .action((name: string, _flags, command) => revoke(name, flagsOf(command)));
}
