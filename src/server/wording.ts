import { type Fault, spelledFault } from '../core/errors.js';
import { asFlag, type Spelling } from '../core/phrases.js';
import { RUNNING_OPTIONS } from '../runs/job-options.js';

/** A reading option is a parameter of its own when a file is inspected, so it goes by its short name. */
const asParameter: Spelling = (mention) => {
  const { key, value } = mention;
  if (Object.hasOwn(RUNNING_OPTIONS, key)) return `${asFlag(mention)} (on the command line)`;
  const name = key.startsWith('reading.') ? key.slice('reading.'.length) : key;
  if (value === undefined) return name;
  return `${name} ${typeof value === 'string' ? value : JSON.stringify(value)}`;
};

/** A fault as a caller of the API can act on it. */
export function apiFault({ remedyInApi, others, ...own }: Fault): Fault {
  const fault = { ...spelledFault(own, asParameter), others: others?.map(apiFault) };
  if (remedyInApi === undefined) return fault;
  const { remedy: _replaced, ...phrases } = fault.phrases ?? {};
  return { ...fault, remedy: remedyInApi, phrases: fault.phrases && phrases };
}
