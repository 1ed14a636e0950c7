// How one file is read. Parsing, a preview and the search for a row's original text all ask here, so they agree.
import { badOption } from '../core/errors.js';
import { option, words } from '../core/phrases.js';
import type { Mapping } from '../files/mapping/mapping.js';
import { knownSources } from '../sources/known.js';
import { type KnownSources, sourcesInWords } from '../sources/layouts/source.js';
import { processorOf } from '../sources/own/layout-file.js';
import { settingsOfFile } from './per-file.js';
import type { ReconcileSettings, Role } from './settings.js';

/** All that the reading of one file depends on, apart from its content. */
export interface Reading {
  role: Role;
  options: ReconcileSettings['reading'];
  mapping: Mapping | undefined;
  orderKeys: string[] | undefined;
  layouts: ReconcileSettings['layouts'];
  currency: string | undefined;
  bankRules: ReconcileSettings['bankRules'];
  /** For an input that proves to be a bank statement. */
  bankMapping: Mapping | undefined;
  /** The name of the only source whose layouts may read it. */
  source: string | undefined;
}

export function readingOf(settings: ReconcileSettings, file: { role: string; name: string }): Reading {
  const role = file.role as Role;
  const isRecognised = role === 'input' || role === 'bank';
  const { layout, ...own } = settingsOfFile(settings.perFile, file.name);
  const { timezone, ...ownOptions } = own;
  const withOwn = (mapping: Mapping | undefined): Mapping | undefined => mapping && { ...mapping, ...own };
  const { bankRules, decidedBankRules } = settings;
  const allBankRules = decidedBankRules ? { ...bankRules, ...decidedBankRules } : bankRules;
  return {
    role,
    options: { ...settings.reading, ...ownOptions, ...(timezone && { inputTimezone: timezone }) },
    mapping: role === 'input' ? undefined : withOwn(settings.mappings[role]),
    orderKeys: role === 'input' ? settings.orderKeys : undefined,
    layouts: isRecognised ? settings.layouts?.map((each) => ({ ...each, ...own })) : undefined,
    bankMapping: role === 'input' ? withOwn(settings.mappings.bank) : undefined,
    currency: isRecognised ? settings.currency : undefined,
    bankRules: isRecognised ? allBankRules : undefined,
    source: isRecognised ? layout : undefined,
  };
}

/** A source whose layouts may not read the file is still known by its name, as a gateway or a sender. */
export function sourcesOf({ layouts, source }: Pick<Reading, 'layouts' | 'source'>): KnownSources {
  const sources = knownSources(layouts);
  if (source === undefined) return sources;
  const chosen = processorOf(source);
  if (!sources.some(({ processor }) => processor === chosen)) {
    throw badOption(
      words`${option('perFile')} names the layout "${source}", which the run does not have`,
      `Choose ${sourcesInWords(sources)}.`,
    );
  }
  return sources.map((each) => (each.processor === chosen ? each : { ...each, layouts: [] }));
}
