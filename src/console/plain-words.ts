// A run stores its notices as the command line prints them. Whoever reads them here has no flags to give.
import { option } from '../core/phrases.js';
import { LABELS, labelOf } from './labels.js';

const REPAIR = /"daybook verify --repair"/g;
/** The console has a button for each decision. */
const COMMAND_TO_DECIDE = / with "daybook (accept|match|reject|choose|note|undo)[^"]*"/g;
const FLAGS_OF_A_COMMAND = /(\bdaybook [a-z]+(?: [A-Z]+| \S+\.\w+)?)(?: --[a-z-]+(?: (?!--)[^\s"]+)?)+/g;
const WHERE_IN_YAML = / \(in daybook\.yaml, "\w+"\)/g;
const FLAG = /(?<=^|[\s(])--[a-z]{2}[a-z-]*/g;

/** Inside quotes, or as part of a file's name, such a name is the user's own. */
const FIELD = /(?<=^|[\s(])(set_aside|invalid_id|amount_minor|(?:order|capture|refund)_id|\w+ed_at)(?=[,.;:)]?(\s|$))/g;

const FIELDS: Record<string, string> = {
  set_aside: 'the table "Set aside"',
  invalid_id: 'an invalid id',
  amount_minor: 'the amount',
  posted_at: 'the time posted',
  received_at: 'the time received',
};

function settingOf(flag: string): string {
  const key = Object.keys(LABELS).find((each) => option(each).flag === flag);
  return `the setting "${labelOf(key ?? flag.slice(2).replaceAll('-', ' '))}"`;
}

/** A message with settings in place of flags, and words in place of the names of fields. */
export const inPlainWords = (message: string): string =>
  message
    .replace(REPAIR, 'a repair (docs/guides/backups.md says how)')
    .replace(COMMAND_TO_DECIDE, '')
    .replace(FLAGS_OF_A_COMMAND, '$1')
    .replace(WHERE_IN_YAML, '')
    .replace(FLAG, settingOf)
    .replace(FIELD, (name) => FIELDS[name] ?? `the ${name.replaceAll('_', ' ')}`);
