import type { ComponentChildren, JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { download, post, useAction } from '../api.js';
import { currentParams, go, setParams } from '../route.js';
import { count, words } from '../words.js';
import { Problem } from './states.js';

export const PAGE_ROWS = 50;
export const TYPING_PAUSE_MS = 250;

/** Handles a form with the text of its fields. */
export const onSubmit =
  (handle: (fields: Record<string, string | undefined>) => void) =>
  (event: Event): void => {
    event.preventDefault();
    const fields = [...new FormData(event.currentTarget as HTMLFormElement)];
    handle(Object.fromEntries(fields.map(([name, value]) => [name, String(value)])));
  };

export const Field = (props: { label: string; hint?: string; children: ComponentChildren }): JSX.Element => (
  // biome-ignore lint/a11y/noLabelWithoutControl: the control is the child
  <label class="field">
    <span>{props.label}</span>
    {props.children}
    {props.hint && <small>{props.hint}</small>}
  </label>
);

type Options = Record<string, string> | [value: string, label: string][];

interface SelectProps {
  label: string;
  value: string | undefined;
  options: Options;
  onChange(value: string): void;
}

export const Select = ({ label, value = '', options, onChange }: SelectProps): JSX.Element => (
  <select aria-label={label} value={value} onChange={(event) => onChange(event.currentTarget.value)}>
    {(Array.isArray(options) ? options : Object.entries(options)).map(([option, text]) => (
      <option key={option} value={option}>
        {text}
      </option>
    ))}
  </select>
);

/** A choice that is kept in the address. One that a link made, and that is not on offer, is shown too. */
export function Filter({ label, param, options }: { label: string; param: string; options: Options }): JSX.Element {
  const value = currentParams()[param] ?? '';
  const offered = Array.isArray(options) ? [...options] : Object.entries(options);
  if (!offered.some(([option]) => option === value)) offered.push([value, words(value)]);
  return <Select label={label} value={value} options={offered} onChange={(chosen) => setParams({ [param]: chosen })} />;
}

export const anyOf = (label: string, values: readonly string[]): Options => [
  ['', `Any ${label}`],
  ...values.map((value): [string, string] => [value, words(value)]),
];

export function SearchBox({ label }: { label: string }): JSX.Element {
  const { search = '' } = currentParams();
  const [typed, setTyped] = useState<string>();
  const pause = useRef<number | undefined>(undefined);
  useEffect(() => () => clearTimeout(pause.current), []);
  useEffect(() => setTyped((text) => (text?.trim() === search ? text : undefined)), [search]);

  function type(text: string): void {
    setTyped(text);
    clearTimeout(pause.current);
    pause.current = window.setTimeout(() => setParams({ search: text.trim() }, 'replaceState'), TYPING_PAUSE_MS);
  }
  return (
    <input
      type="search"
      aria-label={label}
      placeholder={label}
      value={typed ?? search}
      onInput={(event) => type(event.currentTarget.value)}
    />
  );
}

/** The buttons are under the rows, and reading goes on at the top of the next ones. */
function turnTo(offset: number, button: Element): void {
  setParams({ offset: offset || null });
  const frame = button.closest('.card');
  if (frame && frame.getBoundingClientRect().top < 0) frame.scrollIntoView();
}

export function Pager({ matching }: { matching: number }): JSX.Element | null {
  const offset = Number(currentParams().offset ?? 0);
  const last = Math.max(0, Math.ceil(matching / PAGE_ROWS) - 1) * PAGE_ROWS;
  if (matching === 0) return null;
  const moves = {
    First: 0,
    Previous: Math.max(0, offset - PAGE_ROWS),
    Next: Math.min(last, offset + PAGE_ROWS),
    Last: last,
  };
  return (
    <nav class="pager" aria-label="Pages of rows">
      <span role="status">
        {count(Math.min(offset + 1, matching))}–{count(Math.min(offset + PAGE_ROWS, matching))} of {count(matching)}
      </span>
      {last + offset > 0 &&
        Object.entries(moves).map(([label, to]) => (
          <button
            key={label}
            type="button"
            disabled={to === offset}
            onClick={(event) => turnTo(to, event.currentTarget)}
          >
            {label}
          </button>
        ))}
    </nav>
  );
}

interface ButtonProps {
  isPrimary?: boolean;
  children: ComponentChildren;
}

/** Shows that its work is going on, and why it failed. */
export function ActionButton(props: ButtonProps & { work(signal: AbortSignal): Promise<unknown> }): JSX.Element {
  const { isBusy, error, start, stop } = useAction<unknown>();
  return (
    <>
      <button
        type="button"
        class={props.isPrimary ? 'primary' : ''}
        aria-busy={isBusy}
        disabled={isBusy}
        onClick={() => start(props.work)}
      >
        {props.children}
      </button>
      {error && (
        <div class="toast">
          <Problem error={error} />
          <button type="button" onClick={stop}>
            Dismiss
          </button>
        </div>
      )}
    </>
  );
}

export const DownloadButton = ({
  path,
  body,
  ...button
}: ButtonProps & { path: string; body?: object }): JSX.Element => (
  <ActionButton {...button} work={(signal) => download(path, signal, body)} />
);

/** Starts a run, and goes to watch it. */
export async function startRun(path: string, body?: object): Promise<void> {
  go(`/runs/${(await post<{ run: string }>(path, body)).run}`);
}
