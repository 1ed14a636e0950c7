// A run stores its notices as the command line prints them. Whoever reads them here has no flags to give.
import { words } from './words.js';

const REPAIR = /"daybook verify --repair"/g;
const FLAGS_OF_A_COMMAND = /(\bdaybook [a-z]+(?: [A-Z]+| \S+\.\w+)?)(?: --[a-z-]+(?: (?!--)[^\s"]+)?)+/g;
const WHERE_IN_YAML = / \(in daybook\.yaml, "\w+"\)/g;
const FLAG = /(?<=^|[\s(])--([a-z]{2}[a-z-]*)/g;

/** Inside quotes, or as part of a file's name, such a name is the user's own. */
const FIELD = /(?<=^|[\s(])(set_aside|invalid_id|amount_minor|(?:order|capture|refund)_id|\w+ed_at)(?=[,.;:)]?(\s|$))/g;

const FIELDS: Record<string, string> = {
  set_aside: 'the table "Set aside"',
  invalid_id: 'an invalid id',
  amount_minor: 'the amount',
  posted_at: 'the time posted',
  received_at: 'the time received',
};

/** Flags whose own words would not say what they set. */
const SETTINGS: Record<string, string> = { from: 'Books begin on', timezone: 'Time zone', out: 'Output folder' };

/** A message with settings in place of flags, and words in place of the names of fields. */
export const inPlainWords = (message: string): string =>
  message
    .replace(REPAIR, 'a repair (docs/auditing.md says how)')
    .replace(FLAGS_OF_A_COMMAND, '$1')
    .replace(WHERE_IN_YAML, '')
    .replace(FLAG, (_flag, name: string) => `the setting "${SETTINGS[name] ?? words(name.replaceAll('-', ' '))}"`)
    .replace(FIELD, (name) => FIELDS[name] ?? `the ${name.replaceAll('_', ' ')}`);
