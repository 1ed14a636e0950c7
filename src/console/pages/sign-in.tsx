import type { JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import { post, useAction } from '../api.js';
import { Field, onSubmit } from '../parts/controls.js';
import { Problem } from '../parts/states.js';
import { go } from '../route.js';

/** The token in a link that signs in. */
export const linkedToken = (): string | null => new URLSearchParams(location.hash.slice(1)).get('token');

/** Takes the token out of the address bar, so that a page that is shared later does not carry it. */
const forgetLink = (): void => go(location.pathname + location.search, 'replaceState');

export function SignIn({ onDone }: { onDone(): void }): JSX.Element {
  const signIn = useAction();
  const submit = (token?: string): void =>
    signIn.start(() => post('/session', { token: token?.trim() }).then(forgetLink).then(onDone));
  const linked = linkedToken();
  useEffect(() => {
    if (linked !== null) submit(linked);
  }, [linked]);
  return (
    <main class="sign-in">
      <form class="card stack" onSubmit={onSubmit(({ token }) => submit(token))}>
        <h1 class="brand">
          <img src="/assets/icon.svg" alt="" /> daybook
        </h1>
        <Field
          label="Access token"
          hint="Open the link that “daybook serve” printed, or paste the file “token” from its home folder. Otherwise, ask whoever runs it."
        >
          <input name="token" type="password" autocomplete="current-password" required />
        </Field>
        <Problem error={signIn.error} />
        <button type="submit" class="primary" disabled={signIn.isBusy}>
          Sign in
        </button>
      </form>
    </main>
  );
}
