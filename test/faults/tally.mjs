import { appendFileSync, existsSync, readFileSync } from 'node:fs';

export const keyOf = ({ scenario, kind, site, nth }) => `${scenario}, ${kind}, at ${site} #${nth}`;

/** The trials of a campaign. With a file, each is written as it ends, and those that are there already count. */
export class Tally {
  trials = [];
  #file;

  constructor(file) {
    this.#file = file;
    if (!file || !existsSync(file)) return;
    const lines = readFileSync(file, 'utf8').split('\n').filter(Boolean);
    this.trials = lines.map((line) => JSON.parse(line));
  }

  add(trial) {
    this.trials.push(trial);
    if (this.#file) appendFileSync(this.#file, `${JSON.stringify(trial)}\n`);
  }

  get struck() {
    return this.trials.filter(({ struck }) => struck).length;
  }

  get broken() {
    return this.trials.filter(({ broke }) => broke);
  }

  /** A row for each `scenario`, or for each `kind`. */
  by(heading) {
    const rows = {};
    for (const { [heading]: name, struck, broke, ms } of this.trials) {
      rows[name] ??= { struck: 0, broke: 0, seconds: 0 };
      rows[name].struck += struck ? 1 : 0;
      rows[name].broke += broke ? 1 : 0;
      rows[name].seconds += ms / 1000;
    }
    for (const row of Object.values(rows)) row.seconds = Math.round(row.seconds);
    return rows;
  }
}
