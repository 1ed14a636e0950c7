import { type Joined, joinPieces } from '../description.js';

/** What a `:86:` field says. */
export interface Narrative {
  texts: (Joined | string)[];
  counterparty: string | undefined;
  references: string[];
}

const LINE_WIDTH = 65;
const TAG_WIDTH = ':86:'.length;
const SUBFIELD_WIDTH = 27;

/** A transaction code, then subfields such as `?20`. Dutch, Polish and Czech banks have other signs for the `?`. */
const NUMBERED = /^\s*\w{0,4}([?>~<^])\d\d/;
const SEPA_KEY = /(?:EREF|KREF|MREF|CRED|DEBT|SVWZ|ABWA|ABWE|COAM|OAMT|MTLG|IBAN|BIC)[+:]/g;
const AT_SEPA_KEY = new RegExp(`(${SEPA_KEY.source})`);
const STARTS_WITH_KEY = /^([A-Z]{4}[+:]|BIC[+:])/;
const REFERENCE_KEYS = ['EREF', 'KREF', 'MREF', 'PREF', 'MARF'];

/** Dutch and Belgian banks write `/EREF/…/NAME/…`. */
const SLASHED_KEY =
  /\/(EREF|KREF|PREF|MREF|MARF|CSID|CNTP|NAME|REMI|IBAN|BIC|TRTP|ORDP|BENM|ADDR|ISDT|RTRN|PURP|ULTC|ULTD|ID|SVCL|ACCW)(?=\/)/;

export function readNarrative(lines: readonly string[]): Narrative {
  // Structured text is cut wherever a line is full, even inside a subfield's number.
  const unbroken = lines.join('');
  const separator = NUMBERED.exec(unbroken)?.[1];
  if (separator) return numbered(unbroken, separator);
  if (unbroken.search(SLASHED_KEY) === 0) return slashed(unbroken);

  const widthOf = (line: string, index: number): number => line.length + (index === 0 ? TAG_WIDTH : 0);
  const pieces = lines.map((text, index) => ({ text, runsOn: widthOf(text, index) >= LINE_WIDTH }));
  return { texts: [joinPieces(pieces)], counterparty: undefined, references: [] };
}

/** The pairs in a list that `split` made with a pattern that captures each key. */
function keyed([_before, ...parts]: string[]): { key: string; text: string }[] {
  return parts.flatMap((key, index) => (index % 2 === 0 ? [{ key, text: parts[index + 1] ?? '' }] : []));
}

const isPurpose = (key: string): boolean => key.startsWith('2') || (key >= '60' && key <= '65');
const isName = (key: string): boolean => key === '32' || key === '33';
/** The bank's own journal number, the other party's bank and account, and a reason code. */
const CODES = ['10', '30', '31', '34', '38'];

function numbered(text: string, separator: string): Narrative {
  const subfields = keyed(text.split(new RegExp(`\\${separator}(\\d\\d)`)));
  const joined = (belongs: (key: string) => boolean): Joined => {
    const texts = subfields.filter(({ key }) => belongs(key)).map(({ text }) => text);
    const runsOn = (part: string, next = ''): boolean =>
      Buffer.byteLength(part) >= SUBFIELD_WIDTH && !STARTS_WITH_KEY.test(next);
    return joinPieces(texts.map((part, index) => ({ text: part, runsOn: runsOn(part, texts[index + 1]) })));
  };
  const purpose = joined(isPurpose);
  const sepaFields = keyed(purpose.text.split(AT_SEPA_KEY));
  const others = subfields.filter(({ key }) => !isPurpose(key) && !isName(key) && !CODES.includes(key));
  // The keys are the bank's, and would read as words of the payer's.
  const [bare, otherBare] = [purpose.text.replace(SEPA_KEY, ' '), purpose.otherText.replace(SEPA_KEY, ' ')];
  return {
    texts: [...others.map(({ text }) => text), { text: bare, otherText: otherBare }],
    counterparty: joined(isName).text,
    references: sepaFields.filter(({ key }) => REFERENCE_KEYS.includes(key.slice(0, -1))).map(({ text }) => text),
  };
}

function slashed(text: string): Narrative {
  const fields = keyed(text.split(SLASHED_KEY)).map(({ key, text }) => ({ key, text: text.slice(1) }));
  const textOf = (wanted: string): string | undefined => fields.find(({ key }) => key === wanted)?.text;
  const bare = (value: string): string => value.replace(/^(USTD\/\/|STRD\/\w*\/)/, '').replace(/\/{1,4}\s*$/, '');
  const isReference = ({ key, text }: { key: string; text: string }): boolean =>
    REFERENCE_KEYS.includes(key) || (key === 'REMI' && text.startsWith('STRD/'));
  return {
    texts: fields.filter((field) => !isReference(field) && field.key !== 'NAME').map(({ text }) => bare(text)),
    // `CNTP` is the account, the bank, the name and the town.
    counterparty: bare(textOf('NAME') ?? textOf('CNTP')?.split('/')[2] ?? ''),
    references: fields.filter(isReference).map(({ text }) => bare(text)),
  };
}
