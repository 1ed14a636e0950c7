// DuckDB has no empty column names and ignores their case, so a user's columns travel under stand-ins.

/** Names that DuckDB can hold: the same ones wherever it can. */
export function standIns(names: readonly string[]): string[] {
  const reserved = new Set(names.map((name) => name.toLowerCase()));
  const taken = new Set<string>();
  return names.map((name, index) => {
    let standIn = name;
    if (name === '' || name.includes('\0') || taken.has(name.toLowerCase())) {
      standIn = name === '' ? `column ${index + 1}` : `${name.replaceAll('\0', '')}_${index + 1}`;
      while (reserved.has(standIn.toLowerCase()) || taken.has(standIn.toLowerCase())) standIn += '_';
    }
    taken.add(standIn.toLowerCase());
    return standIn;
  });
}

/** The columns under their own names, for a format that holds each name once. An exact repeat keeps its stand-in. */
export function distinctNames<Column extends { name: string }>(
  columns: Column[],
  names: readonly string[] = [],
): Column[] {
  return columns.map((column, index) => {
    const name = names[index];
    return name !== undefined && names.indexOf(name) === index ? { ...column, name } : column;
  });
}
