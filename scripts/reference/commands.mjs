import { EXIT, EXIT_MEANINGS } from '../../dist/cli/exit.js';
import { program } from '../../dist/cli/program.js';
import { groupedBy } from '../../dist/core/groups.js';
import { code, paragraphs, section, sentence, table } from './markdown.mjs';

const leavesOf = (command) => (command.commands.length > 0 ? command.commands.flatMap(leavesOf) : [command]);

const nameOf = (command) => (command.parent ? `${nameOf(command.parent)} ${command.name()}` : command.name());

/** What `--help` prints after the flags. */
function exampleOf(command) {
  let text = '';
  const write = (piece) => {
    text += piece;
  };
  command.emit('afterHelp', { command, write });
  return text
    .trim()
    .replace(/^Example:\n/, '')
    .replace(/^ {2}/gm, '');
}

function flagTable(command) {
  const help = command.createHelp();
  const rows = command.options.map((flag) => [code(flag.flags), flag.description && help.optionDescription(flag)]);
  return table(['Flag', 'What it does'], rows);
}

function describe(command) {
  const help = command.createHelp();
  const given = command.registeredArguments.map((each) => [
    code(each.name()),
    each.description && sentence(help.argumentDescription(each)),
  ]);
  return section(
    3,
    nameOf(command),
    sentence(command.description().replaceAll('\n', ' ')),
    `Usage: ${code(help.commandUsage(command))}`,
    table(['Argument', 'What to give'], given),
    flagTable(command),
    `For example:\n\n\`\`\`text\n${exampleOf(command)}\n\`\`\``,
  );
}

export function commandsPage() {
  const daybook = program();
  const groups = [...groupedBy(daybook.commands, (command) => [command.helpGroup().replace(':', '')])];
  const linkTo = (command) => `[${nameOf(command).replace('daybook ', '')}](#${nameOf(command).replaceAll(' ', '-')})`;
  const statuses = Object.entries(EXIT).map(([name, status]) => [String(status), EXIT_MEANINGS[name]]);
  return paragraphs(
    '# Commands',
    'This page has what `daybook COMMAND --help` prints. Results go to stdout, and progress goes to stderr.',
    groups.map(([title, commands]) => `- ${title}: ${commands.flatMap(leavesOf).map(linkTo).join(', ')}`).join('\n'),
    'Every command also takes `--help` and these flags.',
    flagTable(daybook),
    groups.map(([title, commands]) => section(2, title, commands.flatMap(leavesOf).map(describe))),
    section(2, 'Exit statuses', table(['Status', 'Meaning'], statuses)),
  );
}
