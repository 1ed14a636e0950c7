// The option `quietDays`: for how long each sender of records may send nothing.
import { badOption } from '../core/errors.js';
import { group, mapOf } from '../core/options/collections.js';
import type { Kind } from '../core/options/schema.js';
import { single } from '../core/options/values.js';
import { option, words } from '../core/phrases.js';
import { BUILT_IN_SOURCES } from '../sources/built-in.js';
import { type LayoutFile, processorOf } from '../sources/own/layout-file.js';

type Allowance = number | 'any';
type Allowances = Readonly<Record<string, Allowance>>;

/** Days under the name of a feed or a processor. Under `layouts` stand those of the user's own sources. */
type QuietDays = { layouts?: Allowances } & Readonly<Record<string, Allowance | Allowances | undefined>>;

const SENDERS = ['orders', 'captures', 'refunds', ...BUILT_IN_SOURCES.map(({ processor }) => processor)];

const allowance: Kind<Allowance> = single({
  expected: 'a whole number of days, or any',
  holds: (value) => value === 'any' || (Number.isInteger(value) && Number(value) >= 0),
  fromText: (typed) => (/^\d{1,9}$/.test(typed) ? Number(typed) : undefined),
  json: { anyOf: [{ const: 'any' }, { type: 'integer', minimum: 0 }] },
});

export const quietDays = group({
  ...Object.fromEntries(SENDERS.map((sender) => [sender, { kind: allowance, help: `Give the days for ${sender}.` }])),
  layouts: {
    kind: mapOf(allowance, "days under each layout's name"),
    help: 'Give the days for each layout of your own, under its name.',
  },
}) as Kind<QuietDays>;

export function allowanceOf(given: QuietDays, sender: string): Allowance | undefined {
  const own = Object.entries(given.layouts ?? {}).find(([name]) => processorOf(name) === sender);
  return own?.[1] ?? (SENDERS.includes(sender) ? (given[sender] as Allowance | undefined) : undefined);
}

/** The layouts' names are known only once their files are loaded. */
export function checkQuietLayouts(given: QuietDays | undefined, layouts: readonly LayoutFile[] = []): void {
  const known = layouts.map(({ name }) => processorOf(name));
  const unknown = Object.keys(given?.layouts ?? {}).find((name) => !known.includes(processorOf(name)));
  if (unknown === undefined) return;
  throw badOption(
    words`${option('quietDays')} names the layout "${unknown}", which the job does not have`,
    'Correct the name, or add the layout.',
  );
}
