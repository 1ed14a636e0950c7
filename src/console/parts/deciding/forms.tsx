// Each decision that a person can make: what it asks, and what it sends.

import type { ComponentChildren, JSX } from 'preact';
import { plainMoney } from '../../../core/currencies.js';
import { plural } from '../../../core/words.js';
import type { LoggedDecision } from '../../../reconcile/breaks/decisions/log.js';
import { verdictOf } from '../../../reconcile/breaks/decisions/text.js';
import { ofRun, post } from '../../api.js';
import { amountOf } from '../../words.js';
import { Field } from '../controls.js';
import type { Typed } from '../form-dialog.js';
import { OrderFields, ordersIn, PaymentField } from './match-fields.js';
import { nameOf, type Row, titleOf, totalOf } from './naming.js';

/** What a person is looking at while deciding. */
export interface Seen {
  run: string;
  lastDecision?: number | undefined;
}

export interface Recorded {
  /** What was done, as a sentence. */
  said: string;
  /** The numbers of the new entries in the log that can be undone. */
  decisions: number[];
  /** The ids of the breaks that need nothing more. */
  settled: string[];
}

export interface DecisionForm {
  title: string;
  about: string;
  button: string;
  /** A form without fields is sent at once, if it is known who decides. */
  fields?(seen: Seen): ComponentChildren;
  /** It leaves something to decide, so the review does not move on. */
  staysOnBreak?: boolean;
  record(seen: Seen, typed: Typed): Promise<Recorded>;
}

const SEALED = 'It is sealed into the record, and can be undone.';

const idsOf = (breaks: readonly Row[]): string[] => breaks.map(({ id }) => id);

/** An emptied field removes what the break had. */
const changed = (typed: string | undefined, before: string | null | undefined): string | undefined =>
  (typed ?? '') === (before ?? '') ? undefined : typed || 'none';

const Reason = ({ isOptional = false }): JSX.Element => (
  <Field label={isOptional ? 'How you know (optional)' : 'Reason'}>
    <input name="reason" required={!isOptional} />
  </Field>
);

export const accepting = (breaks: Row[]): DecisionForm => ({
  title: `Accept ${titleOf(breaks)}`,
  about: 'An acceptance is sealed into the record. If the facts of a break change, it opens again.',
  button: 'Accept',
  fields: () => (
    <>
      <Reason />
      <Field label="Account to write it off to (optional)">
        <input name="account" />
      </Field>
    </>
  ),
  async record({ run, lastDecision }, { reason, account, by }) {
    const sums = Object.entries(totalOf(breaks));
    const total = Object.fromEntries(sums.map(([code, minor]) => [code, plainMoney(BigInt(minor), code)]));
    const stated = breaks.length > 1 && { count: breaks.length, ...(sums.length > 0 && { total }) };
    const request = { ids: idsOf(breaks), ...stated, reason, account: account || undefined, by, lastDecision };
    const accepted = await post<{ breaks: Row[] }>(ofRun(run, '/acceptances'), request);
    const decisions = accepted.breaks.flatMap(({ acceptance }) => acceptance?.decision ?? []);
    return { said: `Accepted ${titleOf(breaks)}.`, decisions, settled: idsOf(breaks) };
  },
});

async function recordNote({ run, lastDecision }: Seen, breaks: Row[], note: object, said: string): Promise<Recorded> {
  const noted = await post<{ breaks: Row[] }>(ofRun(run, '/notes'), { ids: idsOf(breaks), ...note, lastDecision });
  return { said, decisions: noted.breaks.flatMap(({ lastNote }) => lastNote ?? []), settled: [] };
}

export const noting = (breaks: Row[]): DecisionForm => ({
  title: `Note on ${titleOf(breaks)}`,
  about: 'A note is sealed into the record. The break stays open.',
  button: 'Note',
  fields: () => (
    <Field label="Note">
      <input name="text" required />
    </Field>
  ),
  record: (seen, { text, by }) => recordNote(seen, breaks, { text, by }, `Put a note on ${titleOf(breaks)}.`),
});

export function assigning(breaks: Row[], known: readonly string[] = []): DecisionForm {
  const only = breaks.length === 1 ? breaks[0] : undefined;
  return {
    title: `Assign ${titleOf(breaks)}`,
    about: 'Say who is to deal with it, when to look at it again, or both. The break stays open.',
    button: 'Assign',
    fields: () => (
      <>
        <Field label="Assignee">
          <input name="assignee" list="assignees" defaultValue={only?.assignee ?? ''} />
        </Field>
        <datalist id="assignees">
          {known.map((name) => (
            <option key={name} value={name} />
          ))}
        </datalist>
        <Field label="Follow up on">
          <input name="followUp" type="date" defaultValue={only?.followUp ?? ''} />
        </Field>
      </>
    ),
    async record(seen, { assignee, followUp, by }) {
      const note = { assignee: changed(assignee, only?.assignee), followUp: changed(followUp, only?.followUp) };
      if (!note.assignee && !note.followUp) throw new Error('Change the assignee or the day, or cancel.');
      const said = assignee ? `Assigned ${titleOf(breaks)} to ${assignee}.` : `Updated ${titleOf(breaks)}.`;
      return recordNote(seen, breaks, { ...note, by }, said);
    },
  };
}

async function recordInput(seen: Seen, path: string, request: object, settled: string[]): Promise<Recorded> {
  const body = { ...request, lastDecision: seen.lastDecision };
  const { decision } = await post<{ decision: LoggedDecision }>(ofRun(seen.run, path), body);
  const said = `${decision.id.slice(decision.id.indexOf(':') + 1)} ${verdictOf(decision as LoggedDecision)}.`;
  return { said, decisions: [decision.decision], settled };
}

type Order = Pick<Row['suggestions'][number], 'order' | 'orderNumber'>;

export const confirming = (payment: Row, { order, orderNumber }: Order): DecisionForm => ({
  title: `Match ${nameOf(payment)} to ${orderNumber ?? order}`,
  about: SEALED,
  button: 'Match',
  record: (seen, { by }) =>
    recordInput(seen, '/matches', { payment: payment.id, orders: [`order:${order}`], by }, [
      payment.id,
      `order:${order}`,
    ]),
});

/** `payment` is written like the id of its break, whether or not it has one. */
export const rejecting = (payment: string, { order, orderNumber }: Order, settles: boolean): DecisionForm => ({
  title: `This payment is not for ${orderNumber ?? order}`,
  about: `daybook will never link or suggest the two again. ${SEALED}`,
  button: 'Reject',
  staysOnBreak: !settles,
  record: (seen, { by }) =>
    recordInput(seen, '/rejections', { payment, orders: [`order:${order}`], by }, settles ? [payment] : []),
});

export const choosing = (record: Row, version: number): DecisionForm => ({
  title: `Choose version ${version} of ${nameOf(record)}`,
  about: SEALED,
  button: 'Choose',
  record: (seen, { by }) => recordInput(seen, '/choices', { record: record.id, version, by }, [record.id]),
});

/** For the break of a payment, or for that of an order. */
export function matching(each: Row): DecisionForm {
  const isOrder = each.source === 'order';
  return {
    title: `Match ${nameOf(each)}, ${amountOf(each)}`,
    about: isOrder
      ? 'The order gets the whole payment.'
      : 'Without shares, each order gets what it lacks, and the last one gets the rest.',
    button: 'Match',
    fields: ({ run }) => (
      <>
        {isOrder ? <PaymentField run={run} order={each} /> : <OrderFields run={run} payment={each} />}
        <Reason isOptional />
      </>
    ),
    record(seen, { reason, by, ...typed }) {
      const pair = isOrder
        ? { payment: typed.payment?.trim(), orders: [each.id] }
        : { payment: each.id, orders: ordersIn(typed) };
      return recordInput(seen, '/matches', { ...pair, reason: reason || undefined, by }, [each.id]);
    },
  };
}

/** For money that went out at the bank. */
export const refunding = (line: string, saying: string): DecisionForm => ({
  title: 'Match this refund to its order',
  about: saying,
  button: 'Match',
  fields: () => (
    <>
      <Field label="Order number">
        <input name="order" required />
      </Field>
      <Reason isOptional />
    </>
  ),
  record: (seen, { order, reason, by }) =>
    recordInput(seen, '/matches', { payment: `bank:${line}`, orders: [order], reason: reason || undefined, by }, []),
});

/** Without a `reason`, it asks for one. */
export const undoing = (decisions: readonly number[], what: string, reason?: string): DecisionForm => ({
  title: `Undo ${what}`,
  about: 'The record keeps both the decision and its undo.',
  button: 'Undo',
  staysOnBreak: true,
  fields: reason === undefined ? () => <Reason /> : undefined,
  async record({ run }, typed) {
    const ids = decisions.map((number) => `decision:${number}`);
    await post(ofRun(run, '/undos'), { ids, reason: reason ?? typed.reason, by: typed.by });
    return { said: `Took back ${plural(ids.length, 'decision')}.`, decisions: [], settled: [] };
  },
});
