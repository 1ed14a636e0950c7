import { listOf } from '../core/options/collections.js';
import type { Schema } from '../core/options/schema.js';
import { abortSignal, anyText, callback, wholeNumber } from '../core/options/values.js';
import { CONFIG_OPTIONS } from '../schedule/options.js';

export const SERVE_OPTIONS = {
  ...CONFIG_OPTIONS,
  port: {
    kind: wholeNumber(0, 65_535),
    flag: '--port <n>',
    help: 'Listen on this port.',
    defaultInWords: '8480, or a free one',
  },
  host: {
    kind: anyText,
    flag: '--host <address>',
    help: 'Listen on this address. Any but a loopback address needs DAYBOOK_TOKEN.',
    defaultInWords: '127.0.0.1',
  },
  allowHost: {
    kind: listOf(anyText),
    flag: '--allow-host <name>',
    help: 'Answer to this host name too.',
    defaultInWords: 'DAYBOOK_ALLOWED_HOSTS',
  },
  temporalUi: {
    kind: anyText,
    flag: '--temporal-ui <url>',
    help: "Link to Temporal's web UI at this address.",
    defaultInWords: 'DAYBOOK_TEMPORAL_UI',
  },
  token: { kind: anyText },
  readToken: { kind: anyText },
  signal: { kind: abortSignal },
  log: { kind: callback<() => void>() },
  onSignInLink: { kind: callback<(link: string) => void>() },
} as const satisfies Schema;
