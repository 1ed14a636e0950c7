/** An XML element, without its namespace. */
export interface Element {
  name: string;
  text: string;
  /** The `Ccy` attribute, the only one that statements use. */
  currency: string | undefined;
  children: Element[];
}

/** The first element at a path below `element`. */
export function at(element: Element | undefined, ...path: string[]): Element | undefined {
  let found = element;
  for (const name of path) found = found?.children.find((child) => child.name === name);
  return found;
}

/** Nothing if the element is absent or empty. */
export const textAt = (element: Element | undefined, ...path: string[]): string | undefined =>
  at(element, ...path)?.text.trim() || undefined;

export const all = (element: Element | undefined, name: string): Element[] =>
  element?.children.filter((child) => child.name === name) ?? [];
