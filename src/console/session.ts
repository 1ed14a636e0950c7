import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { SessionInfo } from '../server/sessions.js';

export const Session = createContext<SessionInfo>({ role: 'reader', needsToken: true });

/** Only decides what is offered. It is the server that refuses. */
export const useIsOperator = (): boolean => useContext(Session).role === 'operator';
