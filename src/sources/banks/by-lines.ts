import type { Collector } from './collector.js';
import type { Reader } from './model.js';

export interface LineReader {
  line(text: string, number: number): void;
  end(lastLine: number): void;
}

/** A carriage return at the very end may be the first half of a line end. */
const LINE_END = /\r{0,2}\n|\r(?!\r?$)/;

/** Transmission software frames a message with control characters. */
const CONTROL_CHARACTERS = /[^\t -~\u00A0-\uFEFE\uFF00-\uFFFF]/g;

/** Feeds a reader whole lines, whatever ends them. */
export function byLines(reader: LineReader, collector: Collector): Reader {
  let rest = '';
  let number = 0;
  const give = (line: string): void => {
    collector.checkLength(line.length, ++number);
    reader.line(line.replace(CONTROL_CHARACTERS, ''), number);
  };
  return {
    write(text) {
      const lines = (rest + text).split(LINE_END);
      rest = lines.pop() ?? '';
      for (const line of lines) give(line);
      collector.checkLength(rest.length, number + 1);
    },
    end() {
      if (rest !== '') give(rest);
      reader.end(number);
    },
  };
}
