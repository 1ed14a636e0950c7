import { END, JANUARY } from '../calendar.mjs';

const isInBooks = (at) => JANUARY <= at && at < END;

/** Everything that happened to one shop, and the truth about it. */
export class Books {
  orders = [];
  /** The rows of each source. A processor's row has a `kind`, a signed `gross` and a `fee`. */
  card = [];
  paypal = [];
  parcels = [];
  bank = [];

  payments = [];
  problems = [];
  benign = [];
  /** Payments that name no order, and orders that they could be taken for. */
  candidates = [];

  constructor(profile, luck, { end = END, hasSale = true } = {}) {
    this.profile = profile;
    this.luck = luck;
    this.end = end;
    this.hasSale = hasSale;
  }

  /** Records that money belongs to an order. The clue is what shows it in the downloads. */
  link(order, { source, id, kind = 'payment', at, amount, clue }) {
    if (id) order.keys.push(id);
    if (!isInBooks(at)) return;
    this.payments.push({ source, id, kind, at, amount, clue, order });
    if (order.at < JANUARY) this.oddity('belongs_to_december', at, order.keys, amount);
  }

  /** `keys` are the ids by which a break may name it. An order's own list grows with its later payments. */
  problem(kind, at, keys, amount) {
    if (isInBooks(at)) this.problems.push({ kind, at, keys, amount });
  }

  oddity(kind, at, keys, amount) {
    if (isInBooks(at)) this.benign.push({ kind, at, keys, amount });
  }

  /** A line break in `text` is one that the bank makes. Returns the line's id. */
  bankLine({ at, amount, party, text, kind, pays = [] }) {
    const id = `${this.luck.digits(6)}K${String(this.bank.length).padStart(7, '0')}`;
    this.bank.push({ id, at, amount, party, text, kind, pays });
    return id;
  }
}
