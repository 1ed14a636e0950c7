import { listOf } from '../core/options/collections.js';
import type { Schema } from '../core/options/schema.js';
import { abortSignal, anyText, callback, wholeNumber } from '../core/options/values.js';
import { CONFIG_OPTIONS } from '../schedule/options.js';

export const SERVE_OPTIONS = {
  ...CONFIG_OPTIONS,
  port: {
    kind: wholeNumber(0, 65_535),
    flag: '--port <n>',
    help: 'the port to listen on (default: 8480, or a free one)',
  },
  host: {
    kind: anyText,
    flag: '--host <address>',
    help: 'the address to listen on; any but loopback needs DAYBOOK_TOKEN (default: 127.0.0.1)',
  },
  allowHost: {
    kind: listOf(anyText),
    flag: '--allow-host <name>',
    help: 'another name that it is reached by (default: DAYBOOK_ALLOWED_HOSTS)',
  },
  temporalUi: {
    kind: anyText,
    flag: '--temporal-ui <url>',
    help: "the address of Temporal's web UI, for links (default: DAYBOOK_TEMPORAL_UI)",
  },
  token: { kind: anyText },
  readToken: { kind: anyText },
  signal: { kind: abortSignal },
  log: { kind: callback<() => void>() },
  onSignInLink: { kind: callback<(link: string) => void>() },
} as const satisfies Schema;
