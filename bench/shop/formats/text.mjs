/** Minor units as a decimal with two places. */
export function major(minor) {
  const digits = String(Math.abs(minor)).padStart(3, '0');
  return `${minor < 0 ? '-' : ''}${digits.slice(0, -2)}.${digits.slice(-2)}`;
}

export const quoted = (cell) => `"${cell.replaceAll('"', '""')}"`;
const quotedIfNeeded = (cell) => (/[",\n]/.test(cell) ? quoted(cell) : cell);

/** `header` is the names of the columns with commas between them, and a row is an object with some of those keys. */
export function csv(header, rows, quote = quotedIfNeeded) {
  const columns = header.split(',');
  const lines = rows.map((row) => columns.map((column) => quote(String(row[column] ?? ''))).join(','));
  return `${[columns.map(quote).join(','), ...lines].join('\n')}\n`;
}

/** Cuts text at its line breaks and, as banks do, at a fixed width wherever that falls. */
export const cut = (text, width) => text.match(new RegExp(`.{1,${width}}`, 'g')) ?? [];
