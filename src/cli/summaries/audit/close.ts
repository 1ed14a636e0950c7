import type { BundledClose } from '../../../audit/replay/close.js';
import { momentInWords, monthInWords } from '../../../core/plain-time.js';
import { plural } from '../../../core/words.js';
import { printable, style } from '../../text.js';

/** For a close that has been performed again, with the same result. */
export function describeBundledClose(close: BundledClose, timezone: string | null): string {
  const { period, by, at, reason, openBreaks, reopened, restsOn } = close;
  const when = (instant: string): string => momentInWords(instant, timezone ?? 'UTC');
  const over = openBreaks > 0 ? `, over ${plural(openBreaks, 'open break')}` : '';
  const last = restsOn.at(-1);
  return [
    printable(`${monthInWords(period)} was closed by ${by} on ${when(at)}${over}${reason ? `: ${reason}` : '.'}`),
    close.areAllFilesCompared
      ? 'Its postings, its journal and its pack were made again, and are the same.'
      : 'Its postings and balances were made again, and are the same. Another release made its run, so its other files were not compared.',
    ...(last
      ? [`It opens with the books as they were sealed for ${monthInWords(last)}, which that month's bundle checks.`]
      : []),
    ...(reopened
      ? [style('yellow', printable(`${reopened.by} reopened it on ${when(reopened.at)}: ${reopened.reason}`))]
      : []),
  ].join('\n');
}
