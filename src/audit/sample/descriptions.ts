import { CURRENCY, ORDER_NUMBER, type TableDescription } from '../../core/descriptions.js';

const ITEM = { item: "The item's number in the sample, counted from 1.", id: "The item's id." };
const DAY = "The item's day, in the run's zone.";
const MONEY = { currency: CURRENCY, amount_minor: 'Its amount.' };
const STATUS = 'Its status in the table that it was drawn from.';

export const SAMPLE_TABLES: Record<string, TableDescription> = {
  sample: {
    about: 'It has a row for each item that was drawn.',
    columns: {
      ...ITEM,
      order_number: ORDER_NUMBER,
      day: DAY,
      ...MONEY,
      status: STATUS,
      hits: 'How many of the picked units of money it holds. In a plain sample this is 1.',
      truncated: 'Whether its trace stops at 1,000 rows.',
    },
  },
  trace: {
    about: "It has a row for each row of a file that bears on an item. `daybook explain` shows the row's text.",
    columns: {
      ...ITEM,
      kind: 'What the row is, such as an order or a payment.',
      record_id: "The row's own id.",
      ...MONEY,
      outcome: 'What became of the row.',
      file: 'The file that has the row.',
      line: 'The line of the row.',
      sha256: "The SHA-256 of the file's bytes.",
    },
  },
  population: {
    about:
      'It has a row for each item that could have been drawn. In a weighted sample, `last_unit` takes the place of `random_key`, and is the last unit of money that the item holds.',
    columns: {
      id: ITEM.id,
      record: 'The name under which `daybook explain` finds it.',
      ...MONEY,
      day: DAY,
      status: STATUS,
      random_key: 'The SHA-256 of `SEED:ID`. The items whose keys sort first are drawn.',
    },
  },
};
