import { isOfKind } from '../../../store/decisions.js';
import type { Home } from '../../../store/home.js';
import type { Run } from '../../../store/runs.js';
import { FEEDS } from '../../rules/deliveries.js';
import type { LoggedDecision } from '../decisions/log.js';
import { ordersNumbered } from '../list/order-numbers.js';
import { describeVersion, type StoredVersion, versionsOf } from '../list/versions.js';
import { refusal } from './payments.js';
import { type Decider, recordInput } from './record-input.js';

/** The ids, written like those of breaks, of the records that a person may mean by a name. */
export async function recordsGoingBy(home: Home, run: Run, name: string, signal?: AbortSignal): Promise<string[]> {
  const numbered = (await ordersNumbered(home, run, [name], signal)).get(name) ?? [];
  return [name, ...FEEDS.map((feed) => `${feed}:${name}`), ...numbered.map((order) => `order:${order}`)];
}

/** The record that goes by a name and has several versions. It need not be a break: daybook may have picked one itself. */
export async function recordInVersions(
  home: Home,
  run: Run,
  name: string,
  signal?: AbortSignal,
): Promise<{ id: string; versions: StoredVersion[] }> {
  const found = await versionsOf(home, run, await recordsGoingBy(home, run, name, signal), signal);
  const differing = [...found]
    .filter(([, versions]) => versions.length > 1)
    .map(([id, versions]) => ({ id, versions }));
  const record = differing.length === 1 ? differing[0] : differing.find(({ id }) => id === name);
  if (record) return record;
  if (differing.length > 0) {
    const remedy = `Give one of ${differing.map(({ id }) => id).join(', ')}.`;
    throw refusal('unknown_record', `several records go by "${name}"`, remedy);
  }
  const remedy = 'Name a record whose break is a conflicting_id.';
  if (found.size > 0) throw refusal('nothing_to_choose', `"${name}" has only one version in run ${run.id}`, remedy);
  throw refusal('unknown_record', `run ${run.id} has no order, payment or refund "${name}"`, remedy);
}

/** Records which version of a record counts. */
export async function choose(home: Home, decider: Decider, name: string, number: number): Promise<LoggedDecision> {
  const { id, versions } = await recordInVersions(home, decider.run, name, decider.signal);
  const chosen = versions.find((each) => each.number === number);
  if (!chosen) {
    const listed = versions.map((each) => `${each.number} (${describeVersion(each)})`);
    throw refusal('unknown_version', `${id} has no version ${number}`, `Give ${listed.join(' or ')}.`);
  }
  const overruled = versions.filter((each) => each !== chosen).flatMap(({ statements }) => statements);
  return recordInput(home, decider, {
    kind: 'choose',
    subject: id,
    details: { chosen: describeVersion(chosen), version: chosen.version, overruled },
    // A choice that was made before some version came has not settled the conflict.
    isBarredBy(earlier, isOwn) {
      if (isOwn || !isOfKind(earlier, 'choose')) return false;
      const { version, overruled: seen } = earlier.details;
      const others = versions.filter((each) => each.version !== version);
      return (
        others.length < versions.length && others.every((each) => each.statements.every((one) => seen.includes(one)))
      );
    },
  });
}
