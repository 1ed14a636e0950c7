import { withHome } from '../../runs/with-home.js';
import { homeExists, homePath } from '../../store/home.js';
import { isSound, type SealEntry } from '../../store/seals.js';

/** What a seal that was kept elsewhere says about a run. */
export type GivenSeal =
  | { is: 'own' }
  /** It is of an entry made after the run's, so it shows that the run is in its chain. */
  | { is: 'later'; kind: SealEntry['kind']; subject: string }
  /** Nothing leads from the run to it. That proves neither that the run was altered nor that it was not. */
  | { is: 'unconnected' };

/** Follows the chain from a run's entry to a seal. Each link is checked, so the entries need not be trusted. */
export function placeSeal(seal: string, own: SealEntry, entries: readonly SealEntry[]): GivenSeal {
  if (seal === own.seal) return { is: 'own' };
  let previous = own.seal;
  for (const entry of entries.filter(({ position }) => position > own.position)) {
    if (entry.previous !== previous || !isSound(entry)) break;
    if (entry.seal === seal) return { is: 'later', kind: entry.kind, subject: entry.subject };
    previous = entry.seal;
  }
  return { is: 'unconnected' };
}

/** A seal that is newer than a bundle can still be placed by the home that made both. */
export async function placeSealInHome(seal: string, own: SealEntry, home: string | undefined): Promise<GivenSeal> {
  if (!homeExists(homePath(home))) return { is: 'unconnected' };
  return withHome({ home }, ({ seals }) => placeSeal(seal, own, seals.all()));
}
