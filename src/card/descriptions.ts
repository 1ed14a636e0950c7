import type { TableDescription } from '../core/descriptions.js';

const ARRIVALS = {
  txns: 'How many rows of the sample arrived at this age.',
  txns_percent_fill: 'The share of the sample that had arrived by this age.',
  lag_adjustment: 'The factor by which to multiply a row of this age.',
};

export const LAG_TABLES: Record<string, TableDescription> = {
  transactions: {
    about: 'It has each row of your files, with your own columns and then these.',
    columns: { current_lag_calculated: "The row's age: the days from its date to the latest file date.", ...ARRIVALS },
  },
  lag_curve: {
    about:
      'It has a row for each series, weekday and age. The values of the series come first, and then these columns.',
    columns: { day_of_week: 'The weekday. Sunday is 1.', lag: 'The age in days, from 0 to 28.', ...ARRIVALS },
  },
};

export const REDATE_TABLES: Record<string, TableDescription> = {
  transactions: {
    about:
      "It has each row of your files, with your own columns. DATE stands for the name of your date column. Columns named `month` and `quarter` become the first day of the corrected date's month and quarter.",
    columns: { DATE_raw: 'The date as it was posted.', DATE: 'The corrected date.' },
  },
};
