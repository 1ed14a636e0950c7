// Settings for single files, which take the place of the run's and of a layout's.
import { group, mapOf } from '../core/options/collections.js';
import { type Checked, refusal } from '../core/options/schema.js';
import { text, timezone } from '../core/options/values.js';
import { READ_OPTIONS, READING_HEADING } from '../files/read/options.js';

export const FILE_SETTINGS = {
  layout: { kind: text, help: 'Read the file with the layout or the processor of this name, and with no other.' },
  sheet: { kind: text, help: READ_OPTIONS.sheet.help },
  encoding: { kind: READ_OPTIONS.encoding.kind, help: 'Read the file in this encoding.' },
  timezone: { kind: timezone, help: "Read the file's times that state no zone in this one." },
  dateOrder: { kind: READ_OPTIONS.dateOrder.kind, help: READ_OPTIONS.dateOrder.help },
  decimalMark: { kind: READ_OPTIONS.decimalMark.kind, help: READ_OPTIONS.decimalMark.help },
} as const;

export type FileSettings = Checked<typeof FILE_SETTINGS>;

const EXPECTED = "a file's name with a setting, such as bank.csv:encoding=windows-1252";
const byName = mapOf(group(FILE_SETTINGS), EXPECTED);

const perFile: typeof byName = {
  ...byName,
  fromFlags(texts, spot) {
    const files = new Map<string, object>();
    for (const given of texts) {
      const [, name, setting = '', value] = /^(.+?):(\w+)=(.*)$/s.exec(given) ?? [];
      if (name === undefined) throw refusal(spot, given, EXPECTED);
      files.set(name, { ...files.get(name), [setting]: value });
    }
    return Object.fromEntries(files);
  },
};

export const PER_FILE_OPTION = {
  kind: perFile,
  flag: '--per-file <name:setting=value>',
  help: 'Give one file a setting of its own, as in bank.csv:encoding=windows-1252.',
  heading: READING_HEADING,
} as const;

/** Whether a name fits a pattern in which `*` stands for any text. */
function fits(name: string, pattern: string): boolean {
  const [start = '', ...parts] = pattern.split('*');
  const end = parts.pop();
  if (end === undefined) return name === pattern;
  let reached = start.length;
  for (const part of parts) {
    const found = name.indexOf(part, reached);
    if (found < 0) return false;
    reached = found + part.length;
  }
  return name.startsWith(start) && name.slice(reached).endsWith(end);
}

/** The settings of every pattern that fits a file's name, with or without its folder. Those of its exact name win. */
export function settingsOfFile(all: Readonly<Record<string, FileSettings>> = {}, name: string): FileSettings {
  const bare = name.slice(name.lastIndexOf('/') + 1);
  const fitting = Object.entries(all).filter(([pattern]) => fits(name, pattern) || fits(bare, pattern));
  const exact = Object.hasOwn(all, name) ? all[name] : {};
  return Object.assign({}, ...fitting.map(([, settings]) => settings), exact);
}
