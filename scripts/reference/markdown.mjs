export const code = (text) => (text === undefined ? '' : `\`${text}\``);

export const codes = (texts) => texts.map(code).join(', ');

export const capitalised = (text) => text[0].toUpperCase() + text.slice(1);

export const sentence = (phrase) => capitalised(phrase).replace(/(?<![.)])$/, '.');

export const paragraphs = (...blocks) => blocks.flat(Infinity).filter(Boolean).join('\n\n');

export const section = (level, title, ...blocks) => paragraphs(`${'#'.repeat(level)} ${title}`, blocks);

/** The last cell of a row describes the first, so it may not be empty. */
export function table(header, rows) {
  const bare = rows.find((cells) => !cells.at(-1));
  if (bare) throw new Error(`${bare.find(Boolean)} has no description.`);
  if (rows.length === 0) return '';
  const line = (cells) => `| ${cells.map((cell = '') => cell.replaceAll('|', '\\|')).join(' | ')} |`;
  return [line(header), `|${'---|'.repeat(header.length)}`, ...rows.map(line)].join('\n');
}

/** A table of names, each with its meaning. */
export const glossary = (header, meanings) =>
  table(
    header,
    Object.entries(meanings).map(([name, meaning]) => [code(name), meaning]),
  );
