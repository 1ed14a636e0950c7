// Usage: call-library.mjs INPUT CUTOFF HOME OUT
import { reconcile } from '../dist/index.js';

const [cwd, cutoff, home, out] = process.argv.slice(2);
await reconcile({
  cwd,
  orders: 'orders',
  captures: 'captures',
  refunds: 'refunds',
  cutoff,
  home,
  out,
  format: 'parquet',
});
