import { expect, test } from 'vitest';
import { isDataFile } from '../../dist/activities/manifest/find-inputs.js';

test('a layout file that is kept beside the downloads is not read as one of them', () => {
  const notices = new Set<string>();
  const names = ['carrier.csv', 'carrier.yaml', 'daybook.yml'];
  expect(names.filter((name) => isDataFile(name, notices))).toEqual(['carrier.csv']);
  expect(notices.size).toBe(2);
});
