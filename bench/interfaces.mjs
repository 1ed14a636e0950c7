import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { setTimeout } from 'node:timers/promises';
import { daybook, flags, inProject, MAIN, node, pathsIn, remove } from './processes.mjs';

const POLL_MS = 50;

export const argsOf = ({ job, ...options }) => [...job.split('-'), ...flags(options)];

export const command = (job, options) => daybook(...argsOf({ ...job, engine: 'direct', ...options }), '--json');

export const library = (name, ...args) => node(inProject('bench/call-library.mjs'), name, JSON.stringify(args));

/** The options of a job's first run: an empty home, and no earlier output to replace. */
function afresh(folder) {
  const [home, out] = pathsIn(folder, 'home', 'out');
  remove(home, out);
  return { home, out, format: 'parquet' };
}

export const firstRun = (folder, job, options) => command(job, { ...afresh(folder), ...options });

export function firstRunInLibrary(folder, { job, ...options }) {
  const name = job.replace(/-(.)/, (_dash, letter) => letter.toUpperCase());
  return library(name, { ...options, ...afresh(folder) });
}

/** From the request that starts a job to the one that finds it complete. The server is up before the clock starts. */
export function firstRunInConsole(folder, { cutoff, ...job }) {
  const { out, format } = afresh(folder);
  return withConsole(folder, { job: { ...job, out, format } }, async (api) => {
    const started = performance.now();
    const { run } = (await api('/jobs/job/run', { cutoff })).answer;
    let status = 'running';
    while (status === 'running') {
      await setTimeout(POLL_MS);
      [{ status }] = (await api('/runs?limit=1')).answer.runs;
    }
    if (status !== 'completed') throw new Error(`Run ${run} is ${status}`);
    return { seconds: (performance.now() - started) / 1000 };
  });
}

/** Keeps `serve` or `worker` running for as long as the work lasts, which is given the line that said it was ready. */
export async function withService(args, ready, work) {
  const service = spawn(process.execPath, [MAIN, ...args], { stdio: ['ignore', 'ignore', 'pipe'] });
  const exited = once(service, 'exit');
  try {
    let log = '';
    for await (const line of createInterface(service.stderr)) {
      log += `${line}\n`;
      if (line.includes(ready)) return await work(line);
    }
    throw new Error(`daybook ${args[0]} did not start:\n${log}`);
  } finally {
    service.kill();
    await exited;
  }
}

/** Serves the folder's home. The work gets a function that times one request: a POST if it is given a body. */
export function withConsole(folder, jobs, work) {
  const [home, config] = pathsIn(folder, 'home', 'daybook.yaml');
  writeFileSync(config, JSON.stringify({ jobs }));
  return withService(['serve', ...flags({ home, config, port: '0' })], '"event":"ready"', (line) => {
    const { url, tokenFile } = JSON.parse(line);
    const token = tokenFile ? readFileSync(tokenFile, 'utf8').trim() : process.env.DAYBOOK_TOKEN;
    return work((path, body) => request(`${url}/api${path}`, token, body));
  });
}

async function request(url, token, body) {
  const headers = { authorization: `Bearer ${token}` };
  const started = performance.now();
  const response = await fetch(url, { headers, ...(body && { method: 'POST', body: JSON.stringify(body) }) });
  if (!response.ok) throw new Error(`${url}: ${await response.text()}`);
  const isJson = response.headers.get('content-type').includes('json');
  const answer = await (isJson ? response.json() : response.body.pipeTo(new WritableStream()));
  return { answer, seconds: (performance.now() - started) / 1000 };
}
