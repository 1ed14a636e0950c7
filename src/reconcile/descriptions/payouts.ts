// The tables that follow the money from the processors to the bank.
import { CURRENCY, type TableDescriptions } from '../../core/descriptions.js';
import type { ReconcileTables } from '../rows.js';

const PAYOUT = {
  processor: 'The processor.',
  account: 'The account at the processor, if its report names one.',
  payout_id: 'The id of the payout, or of the batch.',
};

export const PAYOUT_TABLES: TableDescriptions<Pick<ReconcileTables, 'settlement' | 'deposits' | 'bank'>> = {
  settlement: {
    about:
      'It holds each payout against the rows that it pays, and has a row for each payout and currency. A run has it if a download or a bank statement was given.',
    columns: {
      ...PAYOUT,
      currency: 'The currency in which the processor settles.',
      gross_minor: 'The payments, before fees.',
      refunds_minor: 'The refunds.',
      fees_minor: 'The fees.',
      disputes_minor: 'What disputes took, less what came back.',
      other_minor:
        "Reserves, transfers, conversions, purchases and rows of an unknown kind. If a row's net is not its gross minus its fee, the difference goes here too.",
      net_minor: 'Gross and other, less refunds, fees and disputes.',
      paid_out_minor: 'What the processor paid out.',
      difference_minor: 'The net, less what was paid out.',
      status: {
        holds: 'Whether the payout agrees with its rows.',
        labels: {
          closed: 'The difference is zero.',
          differs: 'The payout is not the sum of its rows. Often the download begins in the middle of the batch.',
          open: "The rows were not paid out by the cutoff, or are in no batch. The difference is what the processor's balance gained.",
          unstated:
            'The rows name a payout, but no row states its amount. What was paid out and the difference are empty, and the bank is searched for the net.',
        },
      },
      last_posted_at: 'The time of its latest row.',
    },
  },
  deposits: {
    about:
      'It has a row for each payout, and says whether it reached the bank. A run has it if a bank statement was given.',
    columns: {
      ...PAYOUT,
      reference: 'What the bank may quote of the payout.',
      currency: CURRENCY,
      amount_minor: 'The payout. It is negative if the processor drew on your account.',
      due_on: 'The day on which it was due at the bank.',
      expected_by: 'The last day on which it is not late. `--bank-window` moves it.',
      status: {
        holds: 'Whether it arrived.',
        labels: {
          matched: "The bank shows exactly the payout's money.",
          differs: 'The bank shows more or less than the payout. This is the break `payout_differs`.',
          credited_twice: 'The bank shows it more than once. This is the break `payout_credited_twice`.',
          reversed: 'It arrived, and the bank took it back. This is the break `payout_reversed`.',
          ambiguous:
            'Several payouts or lines fit, and nothing tells them apart. This is the break `payout_ambiguous`.',
          failed: "A later row returns its money to the processor's balance. This is the break `payout_failed`.",
          in_transit: 'No line fits, and `expected_by` has not passed.',
          waiting:
            'No line fits, and no statement covers all the days from `due_on` to `expected_by`. It waits under the break `download:bank`.',
          missing: 'No line fits, although the statements cover those days. This is the break `payout_missing`.',
        },
      },
      matched_by: {
        holds: 'How its line at the bank was found.',
        labels: {
          reference: "The line quotes the payout's id or reference.",
          amount: "The line has exactly the payout's amount, came in time, and does not point to someone else.",
          sum: 'The line names the processor and is the sum of several payouts, or the payout came in several lines.',
          nearest: 'The line names the processor, came in time, and is much closer in amount than any other.',
        },
      },
      candidates: 'How many lines at the bank fit it.',
      credit_id: 'The `line_id` of its line at the bank.',
      credited_on: 'The day on which the bank booked it.',
      credited_currency: 'The currency in which the bank booked it.',
      credited_minor: 'What the bank shows for it.',
      difference_minor: 'The payout, less what the bank shows.',
    },
  },
  bank: {
    about:
      'It has a row for each booked line of the bank statements, and says what the line was for. A run has it if a bank statement was given.',
    columns: {
      account: 'The bank account, if the statement names it.',
      line_id: "The bank's own id if the line has one to itself, and otherwise one that daybook makes.",
      booked_on: 'The day on which the bank booked it.',
      currency: CURRENCY,
      amount_minor: 'The amount. It is negative for money out.',
      status: {
        holds: 'What the line was for. The first status that fits decides.',
        labels: {
          payout: "It is a processor's payout, or the reversal of one.",
          possible_payout: 'It may be a payout. That payout has a break, so the line has none.',
          rule: 'One of your bank rules covers it.',
          customer_payment: 'It is a transfer from a customer or a refund to one, and was linked to an order.',
          other_debit: 'It is any other money that went out, or a line of no amount.',
          unexplained: 'It is any other money that came in. This is the break `unexplained_credit`.',
        },
      },
      processor: 'The processor whose payout it is.',
      matched_to: 'The ids of its payouts or its orders, with spaces between them, or the label of its rule.',
      matched_by: 'How it was linked: a `matched_by` of the table `deposits`, or a `method` of the table `matches`.',
    },
  },
};
