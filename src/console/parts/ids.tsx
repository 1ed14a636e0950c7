import type { JSX } from 'preact';
import { tracePath } from '../route.js';

interface IdProps {
  run: string;
  id: string;
  /** What has the id, such as `order`, where that is known. */
  source?: string | null | undefined;
  /** Shown in place of the id, as an order's number is. */
  number?: string | null | undefined;
}

/** An id that leads to its page. A narrow screen shortens it. */
export const IdLink = ({ run, id, source, number }: IdProps): JSX.Element => (
  <a class="id" href={tracePath(run, id, source ?? undefined)} title={id}>
    {number ?? id}
  </a>
);

const PARENTS: Record<string, string> = { capture: 'order', refund: 'capture' };

/** What the parent of a capture or a refund is. */
export const parentSource = (source: unknown): string | undefined => PARENTS[String(source)];

/** The ids that a bank line was matched to. Spaces part them, but `RE 2026/002` is one id. */
export function idsAmong(matchedTo: string): string[] {
  const parts = matchedTo.split(' ');
  return parts.every((part) => /\d/.test(part)) ? parts : [matchedTo];
}
