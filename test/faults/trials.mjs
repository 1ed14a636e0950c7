import { createHash } from 'node:crypto';
import { KINDS } from './kinds.mjs';
import { assertRecovers } from './promises.mjs';
import { TEMPORAL_KINDS } from './temporal-kinds.mjs';

export const ALL_KINDS = { ...KINDS, ...TEMPORAL_KINDS };

const MISSES_ALLOWED = 5;

function seeded(...seed) {
  let drawn = 0;
  return () => createHash('sha256').update(`${seed} ${drawn++}`).digest().readUInt32BE() / 2 ** 32;
}

/** In a seeded order, in which every place in the code has a turn before any has a second. */
function inTurn(moments, seed) {
  const turns = new Map();
  return moments
    .map((moment) => ({ moment, lot: seeded(seed, moment.site, moment.nth)() }))
    .sort((one, other) => one.lot - other.lot)
    .map(({ moment }) => ({ moment, turn: turns.set(moment.site, (turns.get(moment.site) ?? 0) + 1).get(moment.site) }))
    .sort((one, other) => one.turn - other.turn)
    .map(({ moment }) => moment);
}

/** Brings one kind of fault on an open stage, up to `count` times. Gives each that struck, with what it broke. */
export async function* trials(stage, kind, { seed, count }) {
  const { strike, suits = () => true } = ALL_KINDS[kind];
  const suitable = stage.moments.filter((moment) => suits(moment, stage));
  let struck = 0;
  for (const { site, nth } of inTurn(suitable, [seed, stage.name, kind]).slice(0, count + MISSES_ALLOWED)) {
    if (struck === count) return;
    const random = seeded(seed, stage.name, kind, site, nth);
    const trial = { site, nth };
    await stage.reset();
    try {
      const outcome = await strike(stage, { site, nth }, random);
      if (!outcome) continue;
      await assertRecovers(stage, outcome, random);
    } catch (error) {
      trial.broke = error;
    }
    struck++;
    yield trial;
  }
}
