// Matches, rejections, choices and bank rules change the results themselves, so they are an input of a run, like a file.
import { type Decision, isOfKind, type NewDecision } from '../../../store/decisions.js';
import type { Home } from '../../../store/home.js';
import type { Choice } from '../../rules/choices.js';
import type { Feed } from '../../rules/deliveries.js';
import type { MatchDecisions } from '../../rules/match-decisions.js';
import type { ReconcileSettings } from '../../settings.js';

const INPUT_KINDS = ['match', 'reject', 'choose', 'bank_rule'] as const;
export type InputDecision = Decision<(typeof INPUT_KINDS)[number]>;

export const isInput = (decision: Decision): decision is InputDecision =>
  INPUT_KINDS.some((kind) => kind === decision.kind);

/** The two parts of a decision's subject, which is written like a break's id. */
function partsOf({ subject }: Decision): { source: string; id: string } {
  const colon = subject.indexOf(':');
  return { source: subject.slice(0, colon), id: subject.slice(colon + 1) };
}

/** The ids of the breaks that a decision bears on, whether or not there are such breaks. */
export function breaksTouchedBy({ kind, subject, details }: NewDecision): string[] {
  if (kind === 'bank_rule' && 'lines' in details) return details.lines.map((line) => `bank:${line}`);
  const orders = kind === 'match' && 'orders' in details ? details.orders : [];
  return [subject, ...orders.map(({ order }) => `order:${order}`)];
}

/** Of several decisions of one kind on one subject, only the latest counts. */
function withoutReplaced(decisions: readonly InputDecision[]): InputDecision[] {
  const keyOf = ({ kind, subject, position }: Decision): string => `${kind} ${kind === 'reject' ? position : subject}`;
  return [...new Map(decisions.map((decision) => [keyOf(decision), decision])).values()];
}

/** Those that count after a certain decision. Default: now. */
export const inputsInForce = (home: Home, series: string, upTo?: number): InputDecision[] =>
  withoutReplaced(home.decisions.inForce({ series, upTo }).filter(isInput));

function matchDecisionsOf(decisions: readonly Decision[]): MatchDecisions | undefined {
  const links = decisions
    .filter((decision) => isOfKind(decision, 'match'))
    .map((decision) => ({
      payment: partsOf(decision).id,
      orders: decision.details.orders.map(({ order, amount }) => ({ order, amount })),
    }));
  const rejections = decisions
    .filter((decision) => isOfKind(decision, 'reject'))
    .flatMap((decision) => decision.details.orders.map(({ order }) => ({ payment: partsOf(decision).id, order })));
  return links.length + rejections.length > 0 ? { links, rejections } : undefined;
}

function choicesOf(decisions: readonly Decision[]): Choice[] | undefined {
  const choices = decisions
    .filter((decision) => isOfKind(decision, 'choose'))
    .map((decision) => {
      const { source, id } = partsOf(decision);
      const { version, overruled } = decision.details;
      return { feed: source as Feed, record: id, version, overruled };
    });
  return choices.length > 0 ? choices : undefined;
}

function bankRulesIn(decisions: readonly Decision[]): Record<string, string> | undefined {
  const rules = decisions.filter((decision) => isOfKind(decision, 'bank_rule'));
  return rules.length > 0 ? Object.fromEntries(rules.map(({ details }) => [details.text, details.label])) : undefined;
}

/** A new run's settings, with its job's decisions as they are now. */
export function withDecisions(home: Home, series: string, settings: ReconcileSettings): ReconcileSettings {
  const lastDecision = home.decisions.last({ series });
  const decisions = lastDecision > 0 ? inputsInForce(home, series, lastDecision) : [];
  // A run that is repeated brings the decisions that it had.
  const {
    matchDecisions: _links,
    choices: _choices,
    decidedBankRules: _rules,
    lastDecision: _last,
    ...given
  } = settings;
  if (decisions.length === 0) return given;
  return {
    ...given,
    matchDecisions: matchDecisionsOf(decisions),
    choices: choicesOf(decisions),
    decidedBankRules: bankRulesIn(decisions),
    lastDecision,
  };
}
