import { useEffect, useRef, useState } from 'preact/hooks';
import { DaybookError, messageOf } from '../core/errors.js';
import { withLabels } from './labels.js';
import { type Params, withQuery } from './route.js';

/** A library type as the API sends it, with each `bigint` as text. */
export type Wire<Value> = Value extends bigint
  ? string
  : Value extends object
    ? { [Key in keyof Value]: Wire<Value[Key]> }
    : Value;

interface Call {
  method?: 'POST' | 'DELETE';
  body?: object;
  signal?: AbortSignal;
  /** Lets the request outlive its page. */
  keepalive?: boolean;
}

/** Fired when the server no longer knows this browser, as after a restart. */
export const SIGNED_OUT = 'daybook:signed-out';

async function send(path: string, { body, ...options }: Call): Promise<Response> {
  const content = body instanceof Blob ? body : JSON.stringify(body);
  const response = await fetch(`/api${path}`, { ...options, body: content }).catch(() => {
    const remedy = 'Check that "daybook serve" is running.';
    throw new DaybookError({ code: 'unreachable', problem: 'the server does not answer', remedy });
  });
  if (response.ok) return response;
  if (response.status === 401 && path !== '/session') dispatchEvent(new Event(SIGNED_OUT));
  // A proxy's refusal is not JSON.
  const { error } = await response.json().catch(() => ({}));
  throw new DaybookError(
    error ? withLabels(error) : { code: 'failed', problem: `the answer was ${response.status}`, remedy: '' },
  );
}

export const call = async <Result>(path: string, options: Call = {}): Promise<Wire<Result>> =>
  (await send(path, options)).json();

export const post = <Result>(path: string, body: object = {}, signal?: AbortSignal): Promise<Wire<Result>> =>
  call<Result>(path, { method: 'POST', body, signal });

export const ofRun = (run: string, rest = '', params: Params = {}): string =>
  withQuery(`/runs/${encodeURIComponent(run)}${rest}`, params);

/** Fetched rather than linked to, so that the page can show a wait and a refusal. */
export async function download(path: string, signal?: AbortSignal, body?: object): Promise<void> {
  const response = await send(path, body ? { method: 'POST', body, signal } : { signal });
  const link = document.createElement('a');
  link.download = /filename="(.*)"/.exec(response.headers.get('content-disposition') ?? '')?.[1] ?? '';
  link.href = URL.createObjectURL(await response.blob());
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

const asError = (error: unknown): Error => (error instanceof Error ? error : new Error(messageOf(error)));

export interface Answer<Data> {
  /** Until a new answer comes, the last one. */
  data: Data | undefined;
  error: Error | undefined;
  isLoading: boolean;
  reload(): void;
}

interface Following<Data> {
  /** The milliseconds after which an answer should be fetched again. */
  againIn?(data: Data): number | false;
  /** The answer is out of date once this changes. */
  version?: unknown;
  /** For a question that is posted. */
  body?: object;
}

/** Follows a run for as long as it is going. */
export const UNTIL_IT_ENDS: Following<{ status: string }> = { againIn: ({ status }) => status === 'running' && 1000 };

/** Follows a path. */
export function useApi<Result>(path: string | null, how: Following<Wire<Result>> = {}): Answer<Wire<Result>> {
  const { againIn, version, body } = how;
  const asked = JSON.stringify([path, version, body]);
  const [state, setState] = useState<{ path?: string; asked?: string; data?: Wire<Result>; error?: Error }>({});
  const [round, setRound] = useState(0);
  const reload = (): void => setRound((earlier) => earlier + 1);

  useEffect(() => {
    if (path === null) return;
    const leaving = new AbortController();
    let timer: number | undefined;
    const settle = (outcome: typeof state, wait?: number | false): void => {
      if (leaving.signal.aborted) return;
      // A refresh that fails must not take away what a page has built on the last answer.
      setState((last) => ({ path, asked, data: last.path === path ? last.data : undefined, ...outcome }));
      if (wait) timer = window.setTimeout(reload, wait);
    };
    call<Result>(path, { method: body && 'POST', body, signal: leaving.signal }).then(
      (data) => settle({ data }, againIn?.(data)),
      (error) => settle({ error: asError(error) }, againIn && error.code === 'unreachable' && 5000),
    );
    return () => {
      leaving.abort();
      clearTimeout(timer);
    };
  }, [asked, round]);

  const isLoading = path !== null && state.asked !== asked;
  return { data: state.data, error: isLoading ? undefined : state.error, isLoading, reload };
}

export interface Action<Result> {
  result: Result | undefined;
  error: Error | undefined;
  isBusy: boolean;
  start(work: (signal: AbortSignal) => Promise<Result>): void;
  stop(): void;
}

/** Work that a click starts. It stops when its part of the page goes. */
export function useAction<Result = void>(): Action<Result> {
  const [state, setState] = useState<{ result?: Result; error?: Error; isBusy?: boolean }>({});
  const current = useRef<AbortController | undefined>(undefined);
  useEffect(() => () => current.current?.abort(), []);

  function stop(): void {
    current.current?.abort();
    setState({});
  }
  function start(work: (signal: AbortSignal) => Promise<Result>): void {
    current.current?.abort();
    current.current = new AbortController();
    const { signal } = current.current;
    setState({ isBusy: true });
    work(signal).then(
      (result) => signal.aborted || setState({ result }),
      (error) => signal.aborted || setState({ error: asError(error) }),
    );
  }
  return { result: state.result, error: state.error, isBusy: state.isBusy ?? false, start, stop };
}
