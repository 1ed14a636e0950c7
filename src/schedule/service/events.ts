/** One line of the service's log. */
export interface ServiceEvent {
  level: 'info' | 'warn' | 'error';
  /** A stable name for programs, such as `day_closed`. */
  event: string;
  message: string;
  job?: string;
  day?: string;
  run?: string | null;
  status?: string;
  [detail: string]: unknown;
}

export type Log = (event: ServiceEvent) => void;
