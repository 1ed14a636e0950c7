const BESIDE = ['Measure', 'daybook', 'Beside', 'Speed'];

export const printRow = (cells) => console.log(`| ${cells.join(' | ')} |`);

export function printHeader({ title, about, columns = BESIDE }) {
  console.log(`\n## ${title}\n\n${about.replace(/\n +/g, '\n')}\n`);
  printRow(columns);
  printRow(columns.map(() => '---'));
}

export const median = (values) => [...values].sort((a, b) => a - b)[Math.floor(values.length / 2)];

export const medianSeconds = (runs) => median(runs.map((run) => run.seconds)).toFixed(2);

function withPeak(time, runs) {
  const peak = Math.round(Math.max(...runs.map((run) => run.megabytes ?? 0)));
  return peak ? `${time} s, ${peak} MB` : `${time} s`;
}

export const cost = (runs) => withPeak(medianSeconds(runs), runs);

/** The median time at each size, and the peak memory at the last. */
export const costBySize = (sizes) => withPeak(sizes.map(medianSeconds).join(' → '), sizes.at(-1));

/** A line of the report: two sides' median times, and the median of their ratio in each round. */
export function line(measure, ours, baseline, theirs) {
  const ratio = median(ours.map((run, round) => theirs[round].seconds / run.seconds));
  return [measure, cost(ours), `${baseline}: ${cost(theirs)}`, `${ratio.toPrecision(3)}×`];
}

/** Like `line`, for two sides of which the first is expected to be the slower. */
export function slowerLine(measure, ours, baseline, theirs) {
  const ratio = median(ours.map((run, round) => run.seconds / theirs[round].seconds));
  return [measure, cost(ours), `${baseline}: ${cost(theirs)}`, `${ratio.toFixed(2)} times as long`];
}
