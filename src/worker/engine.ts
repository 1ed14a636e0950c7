import type { Home } from '../store/home.js';

/** What an engine needs to take a recorded run through its workflow. */
export interface Assignment {
  home: Home;
  run: string;
  signal: AbortSignal;
  /** Tells the user something that is not a result. */
  notify(message: string): void;
}
