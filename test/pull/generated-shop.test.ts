import { test } from 'vitest';
import { PROFILES } from '../../bench/shop/profiles.mjs';
import { shopFiles } from '../../bench/shop/shop.mjs';
import { expectSameAsDownloads } from './same-as-downloads.js';

const shopIn = (country: string) => ({
  ...shopFiles({ country, seed: 3, orders: 600 }),
  timezone: PROFILES[country].zone.name,
});

test('Stripe and PayPal give what their downloads give, also beside them and when killed at every page', () =>
  expectSameAsDownloads({ ...shopIn('uk'), paypalEnds: '2026-01-28' }, { killedIn: ['jan'] }));

test('so do Shopify and Shopify Payments', () => expectSameAsDownloads(shopIn('us'), { killedIn: ['jan'] }));
