// A key presses the button that shows it, so the keyboard can do just what the screen offers.
import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect } from 'preact/hooks';

/** These only move, so they may be held down. */
const REPEATING = ['J', 'K'];

function pressButton(event: KeyboardEvent): void {
  const key = event.key.toUpperCase();
  const isTyping = (event.target as Element).closest('input:not([type=checkbox]), textarea, select');
  if (isTyping || event.metaKey || event.ctrlKey || event.altKey || document.querySelector('dialog[open]')) return;
  const buttons = [...document.querySelectorAll<HTMLElement>('[aria-keyshortcuts]')];
  const button = buttons.find((each) => each.getAttribute('aria-keyshortcuts') === key && each.offsetWidth > 0);
  if (!button) return;
  event.preventDefault();
  if (!event.repeat || REPEATING.includes(key)) button.click();
}

/** Lets keys press the page's buttons. Where two show the same key, it presses the first. */
export function useKeys(): void {
  useLayoutEffect(() => {
    addEventListener('keydown', pressButton);
    return () => removeEventListener('keydown', pressButton);
  }, []);
}

interface KeyButtonProps {
  shortcut?: string | undefined;
  /** For a reader who does not see what it stands beside. */
  label?: string;
  isPrimary?: boolean;
  /** Without it, the button is disabled. */
  onClick: (() => void) | undefined;
  children: ComponentChildren;
}

export const KeyButton = ({ shortcut, label, isPrimary, onClick, children }: KeyButtonProps): JSX.Element => (
  <button
    type="button"
    class={isPrimary ? 'primary' : undefined}
    aria-label={label}
    aria-keyshortcuts={shortcut}
    disabled={!onClick}
    onClick={onClick}
  >
    {children}
  </button>
);
