import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from './support/daybook.js';

const read = (path: string) => readFileSync(join(ROOT, path), 'utf8');
const LAYERS = [...read('docs/architecture.md').matchAll(/^\| `src\/(\w+)` /gm)].map(([, folder]) => folder);
const FILES = readdirSync(join(ROOT, 'src'), { recursive: true, encoding: 'utf8' }).filter((path) =>
  /\.tsx?$/.test(path),
);

const importsOf = (file: string) =>
  [...read(`src/${file}`).matchAll(/(?:from |import\(|import |\)\()'([^']+)'/g)].map(([, name]) => name);

/** The files at the top of src, such as errors.ts, lie under every folder. */
const layerOf = (path: string) => (path.includes('/') ? LAYERS.indexOf(path.split('/')[0]) : -1);

test('the architecture lists every folder', () => {
  const folders = FILES.filter((path) => path.includes('/')).map((path) => path.split('/')[0]);
  expect(new Set(folders)).toEqual(new Set(LAYERS));
});

test('imports run one way, in the order of that list', () => {
  const upward = FILES.filter((file) => file !== 'index.ts').flatMap((file) =>
    importsOf(file)
      .filter((name) => name.startsWith('.') && layerOf(join(dirname(file), name)) > layerOf(file))
      .map((name) => `${file} imports ${name}`),
  );
  expect(upward).toEqual([]);
});

test('no dependency is idle', () => {
  const imported = FILES.flatMap(importsOf);
  const isUsed = (name: string) => imported.some((path) => path === name || path.startsWith(`${name}/`));
  const needed = Object.keys(JSON.parse(read('package.json')).dependencies).map((name) => name.replace('@types/', ''));
  expect(needed.filter((name) => !isUsed(name))).toEqual([]);
});
