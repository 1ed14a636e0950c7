import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { JOB_NAMES } from '../src/jobs/index.js';
import { ROOT } from './support/daybook.js';

const read = (path: string) => readFileSync(join(ROOT, path), 'utf8');
const LAYERS = [...read('docs/architecture.md').matchAll(/^\| `src\/(\w+)` /gm)].map(([, folder]) => folder);
const FILES = readdirSync(join(ROOT, 'src'), { recursive: true, encoding: 'utf8' }).filter((path) =>
  /\.tsx?$/.test(path),
);
const SOURCES = new Map(FILES.map((file) => [file, read(`src/${file}`)]));

const IMPORT = /(?:from |import\(|import |\)\()'([^'\s]+)'/g;
const TYPE_IMPORT = /^(import|export) type [^;]+ from '[^']+';/gm;

/** A package by its name, and a module by its path under `src`. */
function importsOf(file: string, source = SOURCES.get(file) ?? '') {
  return [...source.matchAll(IMPORT)].map(([, name]) => {
    if (!name.startsWith('.')) return name;
    const stem = join(dirname(file), name).replace(/\.js$/, '');
    return SOURCES.has(`${stem}.tsx`) ? `${stem}.tsx` : `${stem}.ts`;
  });
}

const EDGES = FILES.flatMap((file) => importsOf(file).map((imported) => [file, imported])).filter(([, imported]) =>
  SOURCES.has(imported),
);

/** Everything that can be reached from `start`, each with a shortest way there. */
function waysFrom(start: string, next: (node: string) => string[]) {
  const ways = new Map(next(start).map((node) => [node, [start, node]]));
  for (const [node, way] of ways) {
    for (const further of next(node)) if (!ways.has(further)) ways.set(further, [...way, further]);
  }
  return ways;
}

/** An import counts as one between the two files or folders at which its paths part. */
function circlesIn(edges: string[][]) {
  const graph = new Map<string, Set<string>>();
  for (const edge of edges) {
    const [from, to] = edge.map((path) => path.split('/'));
    const depth = from.findIndex((name, index) => name !== to[index]) + 1;
    const [importer, imported] = [from, to].map((names) => names.slice(0, depth).join('/'));
    graph.set(importer, (graph.get(importer) ?? new Set()).add(imported));
  }
  const next = (node: string) => [...(graph.get(node) ?? [])];
  return [...graph.keys()].flatMap((node) => waysFrom(node, next).get(node)?.join(' > ') ?? []);
}

test('the architecture lists every folder', () => {
  const folders = FILES.filter((path) => path.includes('/')).map((path) => path.split('/')[0]);
  expect(new Set(folders)).toEqual(new Set(LAYERS));
});

test('imports run one way, in the order of that list', () => {
  // The package's entry, `index.ts`, comes after every folder.
  const layerOf = (path: string) => (path.includes('/') ? LAYERS.indexOf(path.split('/')[0]) : LAYERS.length);
  expect(EDGES.filter(([file, imported]) => layerOf(imported) > layerOf(file))).toEqual([]);
});

test('no files or folders import each other in a circle, even for a type', () => {
  const throughFolders = [
    ['a/b/one.ts', 'a/c/two.ts'],
    ['a/c/three.ts', 'a/b/four.ts'],
  ];
  expect(circlesIn(throughFolders)).toEqual(['a/b > a/c > a/b', 'a/c > a/b > a/c']);
  expect(circlesIn(EDGES)).toEqual([]);
});

test('a folder named rules does no I/O', () => {
  const rules = FILES.filter((file) => file.split('/').includes('rules'));
  expect(rules.length).toBeGreaterThan(0);

  const doesIo = /^(node:(fs|net|http|child_process|worker_threads)|better-sqlite3|@duckdb|@aws-sdk|@temporalio)/;
  const loadedBy = (file: string) => importsOf(file, (SOURCES.get(file) ?? '').replace(TYPE_IMPORT, ''));
  const loaded = rules.flatMap((file) => [...waysFrom(file, loadedBy)].filter(([name]) => doesIo.test(name)));
  expect(loaded.map(([, way]) => way.join(' > '))).toEqual([]);

  // A rule may be handed a DuckDB session to compute with, but never the home, for which a type would be enough.
  const isMeans = (name: string) => /^(store\/(home|store)\.ts|steps\/step\.ts)/.test(name);
  expect(EDGES.filter(([file, imported]) => rules.includes(file) && isMeans(imported))).toEqual([]);
});

test("nothing outside a job's folder asks which job it has", () => {
  const name = JOB_NAMES.join('|');
  const compared = new RegExp(`(?:[!=]== |case )'(?:${name})'`);
  const usedAsKey = new RegExp(`^\\s*'?(?:${name})'?:|[{,] '?(?:${name})'?: |Record<JobName`, 'm');
  // The list of jobs, and two that cannot import it: one runs in Temporal's sandbox, and one in a browser.
  const lists = ['jobs/index.ts', 'workflows/index.ts', 'console/jobs.ts'];
  const jobFolders = importsOf('jobs/index.ts')
    .filter((file) => file.endsWith('/job.ts') && file !== 'steps/job.ts')
    .map(dirname);

  const asking = FILES.filter((file) => [compared, usedAsKey].some((form) => form.test(SOURCES.get(file) ?? '')));
  expect(asking).toEqual(expect.arrayContaining(lists));
  expect(asking.filter((file) => !lists.includes(file) && !jobFolders.includes(file.split('/')[0]))).toEqual([]);
});

test('no dependency is idle', () => {
  const imported = FILES.flatMap((file) => importsOf(file));
  const isUsed = (name: string) => imported.some((path) => path === name || path.startsWith(`${name}/`));
  const needed = Object.keys(JSON.parse(read('package.json')).dependencies).map((name) => name.replace('@types/', ''));
  expect(needed.filter((name) => !isUsed(name))).toEqual([]);
});
