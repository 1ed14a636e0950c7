import { createHash } from 'node:crypto';
import { KINDS } from './kinds.mjs';
import { assertRecovers } from './promises.mjs';
import { TEMPORAL_KINDS } from './temporal-kinds.mjs';

export const ALL_KINDS = { ...KINDS, ...TEMPORAL_KINDS };

const MISSES_ALLOWED = 5;
/** A scenario with fewer is quick, so each place in its code gets more than one turn. */
const OPERATIONS_OF_A_RUN = 1000;

export function seeded(...seed) {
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

function momentsFor(stage, kind, seed) {
  const { suits = () => true } = ALL_KINDS[kind];
  const suitable = stage.moments.filter((moment) => suits(moment, stage));
  return inTurn(suitable, [seed, stage.name, kind]);
}

/**
 * Every fault that could strike these stages. Kinds and scenarios are mixed by their weights, so a campaign that ends
 * early is still a fair sample.
 */
export function allFaults(stages, kinds, seed) {
  const faults = stages.flatMap((stage) =>
    kinds.flatMap((kind) => {
      const moments = momentsFor(stage, kind, seed);
      const sites = new Set(moments.map(({ site }) => site)).size;
      const turns = Math.max(1, OPERATIONS_OF_A_RUN / stage.moments.length);
      const { share, each = share * Math.min(sites * turns, moments.length) } = ALL_KINDS[kind];
      const offset = seeded(seed, stage.name, kind)();
      return moments.map(({ site, nth }, turn) => ({ stage, kind, site, nth, place: (turn + offset) / each }));
    }),
  );
  return faults.sort((one, other) => one.place - other.place);
}

/** Brings one fault on an open stage. Gives nothing if it missed, and otherwise what it `broke`, if anything. */
export async function trial({ stage, kind, site, nth }, seed) {
  const random = seeded(seed, stage.name, kind, site, nth);
  await stage.reset();
  try {
    const outcome = await ALL_KINDS[kind].strike(stage, { site, nth }, random);
    if (!outcome) return undefined;
    await assertRecovers(stage, outcome, random);
    return {};
  } catch (error) {
    return { broke: error };
  }
}

/** Brings one kind of fault on an open stage, up to `count` times. Gives each that struck, with what it broke. */
export async function* trials(stage, kind, { seed, count }) {
  let struck = 0;
  for (const fault of allFaults([stage], [kind], seed).slice(0, count + MISSES_ALLOWED)) {
    if (struck === count) return;
    const outcome = await trial(fault, seed);
    if (!outcome) continue;
    struck++;
    yield { ...fault, ...outcome };
  }
}
