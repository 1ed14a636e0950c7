// The forms that a mapping's columns and flags take, each by an example, for the reference.

export const COLUMN_FORMS: Record<string, string> = {
  Total: 'It gives that column. Case, spacing and punctuation may differ.',
  'data.object.id':
    'It gives a field inside a column that holds JSON, JSON text or a Parquet struct. `items.0.id` looks in a list.',
  '{ column: Raw Event, path: object.id }': 'It gives the same for a column whose name has a space or a point.',
  '{ value: EUR }': 'It gives a constant.',
  '{ join: [Day, Clock], with: " " }':
    'It joins the parts, with a space unless `with` says otherwise. It is empty if any part is.',
  '{ first: [Invoice, Reference] }':
    'It gives the first that is filled. A column that the file lacks is passed over, and so is an id that a spreadsheet has rounded.',
};

export const FLAG_FORMS: Record<string, string> = {
  'amount=Total': 'It takes the field `amount` from the column Total.',
  'currency:=EUR': 'It gives the field a constant.',
  'ignore=Cashier': 'It adds a column to `ignore`. `ignore=others` ignores all that are not used.',
  'where.Kind=Sale,Deposit': 'It reads only the rows whose Kind is one of these.',
  'where.Kind!=Void': 'It reads only the rows whose Kind is none of these.',
  'sign=flip': 'It sets that key. `epoch`, `timezone`, `dateOrder`, `decimalMark` and `sheet` are set in the same way.',
};
