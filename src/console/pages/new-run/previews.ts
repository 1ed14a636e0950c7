import { useEffect, useRef, useState } from 'preact/hooks';
import type { FilePreview } from '../../../reconcile/preview/file.js';
import { post, type Wire } from '../../api.js';

export type Preview = Wire<FilePreview>;

export interface PreviewState {
  /** Until a new answer comes, the last one. */
  data?: Preview | undefined;
  error?: Error | undefined;
  isLoading: boolean;
  reload(): void;
}

interface Settled {
  /** The request, as JSON. */
  asked: string;
  data?: Preview;
  error?: Error;
}

/** Keeps a preview of each upload, by its id. A file is read again only when its request changes. */
export function usePreviews(requests: Record<string, object>): Record<string, PreviewState> {
  const [answers, setAnswers] = useState<Record<string, Settled>>({});
  const [round, setRound] = useState(0);
  const sent = useRef(new Map<string, { asked: string; leaving: AbortController }>()).current;
  const wanted = Object.entries(requests).map(([id, request]) => [id, JSON.stringify(request)] as const);

  function ask(id: string, asked: string): void {
    sent.get(id)?.leaving.abort();
    const leaving = new AbortController();
    sent.set(id, { asked, leaving });
    const settle = (outcome: Omit<Settled, 'asked'>): unknown =>
      leaving.signal.aborted || setAnswers((earlier) => ({ ...earlier, [id]: { asked, ...outcome } }));
    post<FilePreview>(`/uploads/${id}/preview`, JSON.parse(asked), leaving.signal).then(
      (data) => settle({ data }),
      (error) => settle({ error }),
    );
  }
  function forget(id: string): void {
    sent.delete(id);
    setAnswers(({ [id]: _forgotten, ...others }) => others);
    setRound((earlier) => earlier + 1);
  }
  useEffect(() => {
    for (const [id, asked] of wanted) if (sent.get(id)?.asked !== asked) ask(id, asked);
  }, [JSON.stringify(wanted), round]);
  useEffect(
    () => () => {
      for (const { leaving } of sent.values()) leaving.abort();
    },
    [],
  );

  const states = wanted.map(([id, asked]): [string, PreviewState] => {
    const { data, error, asked: answered } = answers[id] ?? {};
    return [id, { data, error, isLoading: answered !== asked, reload: () => forget(id) }];
  });
  return Object.fromEntries(states);
}
