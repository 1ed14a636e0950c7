import { setTimeout } from 'node:timers/promises';
import { alternate } from '../compare.mjs';
import { command, firstRun, withConsole } from '../interfaces.mjs';
import { pathsIn } from '../processes.mjs';
import { cost, median } from '../report.mjs';

export const section = {
  title: 'The console',
  about: 'What a page waits for from a running `daybook serve`, on the 1M orders. The goal is a tenth of a first run.',
  columns: ['Request', 'Alone', 'Share of a first run', 'While a job runs'],
  rounds: 3,
};

const DAY_MS = 86_400_000;
const PAGE_ROWS = 50;
const POLL_MS = 200;

/** Requests that a page makes one after another, as one measurement. */
async function inTurn(...requests) {
  let seconds = 0;
  for (const request of requests) seconds += (await request()).seconds;
  return { seconds };
}

/** The first and the last page of each table of a run that nobody has looked at, so that none has a sorted copy. */
async function firstVisits(api, run) {
  const visits = {};
  for (const [table, rows] of Object.entries((await api(`/runs/${run}`)).answer.counts)) {
    if (rows <= PAGE_ROWS) continue;
    const page = (offset) => api(`/runs/${run}/tables/${table}?offset=${offset}`);
    visits[`The start of \`${table}\`, on a first visit`] = [await page(0)];
    visits[`The end of \`${table}\`, on a first visit`] = [await page(rows - PAGE_ROWS)];
  }
  return visits;
}

/** Each asks for something new in each round, since the server remembers a search. */
async function everydayRequests(api, id) {
  const { counts } = (await api(`/runs/${id}`)).answer;
  const page = (table, query) => api(`/runs/${id}/tables/${table}?${query}`);
  for (const table of Object.keys(counts)) await api(`/runs/${id}/tables/${table}/choices`);
  const orders = (await page('orders', `offset=${Math.floor(counts.orders / 2)}`)).answer.rows.map(([order]) => order);
  const breaksOf = async (kind) => (await api(`/runs/${id}/breaks?kind=${kind}&currency=USD`)).answer.breaks;
  const [unpaid, payments] = [await breaksOf('unpaid'), await breaksOf('missing_order')];
  const decide = (what, request) => api(`/runs/${id}/${what}`, { ...request, by: 'bench' });
  let asked = 0;
  const next = (list) => list[asked++ % list.length];
  const nextOrder = () => encodeURIComponent(next(orders));
  return {
    Today: () =>
      inTurn(
        () => api('/today'),
        () => api(`/runs/${id}/breaks?change=new&limit=7`),
      ),
    'How complete the last days are': () => api(`/runs/${id}/arrivals`),
    'A page of breaks': () => api(`/runs/${id}/breaks?offset=${asked++}`),
    "A break's story": () => api(`/runs/${id}/explain?id=${encodeURIComponent(next(payments).subject)}`),
    'Accepting a break': () => decide('acceptances', { ids: [unpaid.pop().id], reason: 'Known' }),
    'A note on a break': () => decide('notes', { ids: [unpaid.pop().id], text: 'Asked' }),
    'Matching a payment, and undoing that': async () => {
      const { answer, seconds } = await decide('matches', { payment: payments.pop().id, orders: [unpaid.pop().id] });
      // At once, so that no run starts in order to take the match in.
      const undo = await decide('undos', { ids: [`decision:${answer.decision.decision}`], reason: 'Wrong' });
      return { seconds: seconds + undo.seconds };
    },
    'A page in the middle of the ledger': () => page('ledger', `offset=${Math.floor(counts.ledger / 2) + asked++}`),
    'The ledger, searched for an id': () => page('ledger', `search=${nextOrder()}`),
    'The ledger, searched for an amount': () => page('ledger', `search=${40 + asked++}.71`),
    'The ledger, between two amounts': () => page('ledger', `from.amount_minor=${asked++}&to.amount_minor=200`),
    'Orders, filtered and sorted': () =>
      page('orders', `where.status=unpaid&from.net_minor=-${asked++}&sort=balance_minor`),
    'A search': () => api(`/runs/${id}/search?text=${nextOrder()}`),
    "An order's page": () => api(`/runs/${id}/explain?id=${nextOrder()}`),
  };
}

/** The months, and then the check of one, once that has a run at its end. */
async function closePage(api, job, month) {
  const periods = `/jobs/${job}/periods`;
  const months = await api(periods);
  const { run } = (await api(`${periods}/${month}/run`, {})).answer;
  const isGoing = async () => (await api('/runs?status=running')).answer.matching > 0;
  while (await isGoing()) await setTimeout(POLL_MS);
  const check = await api(`${periods}/${month}/check`, {});
  if (check.answer.preview?.run !== run) throw new Error(`${month} was not checked on run ${run}`);
  return { 'Close: the months': [months], "Close: a month's check, with its balances": [check] };
}

export default async function* webConsole({ folder, rounds, workloads }) {
  const first = firstRun(folder, workloads.orders());
  const { cutoff, ...job } = workloads.orders();
  const [home] = pathsIn(folder, 'home');
  command({ ...job, cutoff: new Date(Date.parse(cutoff) - DAY_MS).toISOString() }, { home });

  yield ['A first run, for comparison', cost([first]), '', ''];
  yield* await withConsole(folder, { again: { ...job, full: true } }, async (api) => {
    const [{ key, runs }] = (await api('/results')).answer.jobs;
    const [{ id }, { id: earlier }] = runs;
    // The server's readers are still starting when it says that it is ready.
    await api('/today');
    const visits = await firstVisits(api, earlier);
    const requests = await everydayRequests(api, id);
    const compare = () => api(`/compare?before=${earlier}&after=${id}`);
    const alone = {
      ...visits,
      ...(await alternate(rounds, requests)),
      'Compare, with the day before': [await compare()],
      'The same comparison again': [await compare()],
    };

    const { run } = (await api('/jobs/again/run', { cutoff })).answer;
    const meanwhile = await alternate(1, requests);
    const caveat = (await api(`/runs/${run}`)).answer.status === 'running' ? '' : ' (it ended early)';
    const closing = await closePage(api, key, cutoff.slice(0, 7));
    return Object.entries({ ...alone, ...closing }).map(([name, times]) => [
      name,
      cost(times),
      `${Math.round((100 * median(times.map(({ seconds }) => seconds))) / first.seconds)}%`,
      meanwhile[name] ? cost(meanwhile[name]) + caveat : '',
    ]);
  });
}
