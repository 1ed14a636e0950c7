// A message may name an option. It holds the option's key, so that each interface can spell it in its own way.

/** An option, as a message names it. */
export interface Mention {
  /** As the library and `daybook.yaml` have it, such as `reading.dateOrder`. */
  key: string;
  /** Absent if the command line cannot set it. */
  flag?: string | undefined;
  /** A value that the message suggests for it, as JSON. */
  value?: unknown;
  /** How that value is typed on the command line, if not as it is: one word for each use of the flag. */
  afterFlag?: readonly string[] | undefined;
}

export type Phrase = readonly (string | Mention)[];
export type Words = string | Phrase;
export type Spelling = (mention: Mention) => string;

/** Names an option whose flag is the last part of its key, with dashes: `reading.dateOrder` has `--date-order`. */
export function option(key: string, value?: unknown): Mention {
  const name = key.slice(key.lastIndexOf('.') + 1);
  return { key, flag: `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`, value };
}

/** The tag for a message that names options. */
export function words(texts: TemplateStringsArray, ...parts: (Words | Mention | number)[]): Phrase {
  return texts.flatMap((text, index) => {
    const part = parts[index] ?? '';
    return [text, typeof part === 'number' ? String(part) : part].flat();
  });
}

/** As a program and `daybook.yaml` have it. JSON is also JavaScript and YAML. */
export const asKey: Spelling = ({ key, value }) =>
  value === undefined ? `\`${key}\`` : `\`${key}: ${JSON.stringify(value)}\``;

export const asFlag: Spelling = (mention) => {
  const { flag, value, afterFlag = [value] } = mention;
  if (flag === undefined) return asKey(mention);
  return value === undefined ? flag : afterFlag.map((word) => `${flag} ${word}`).join(' \\\n  ');
};

export function spell(text: Words, spelling: Spelling = asFlag): string {
  if (typeof text === 'string') return text;
  return text.map((part) => (typeof part === 'string' ? part : spelling(part))).join('');
}
