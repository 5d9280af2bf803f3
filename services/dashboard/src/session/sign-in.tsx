import { useMutation } from '@tanstack/react-query';
import { TimerOff } from 'lucide-react';
import { ApiError, call } from '../api/client.ts';
import { Notice } from '../ui/badge.tsx';
import { Button } from '../ui/button.tsx';
import { type Entries, Field, Form } from '../ui/form.tsx';
import { sessionExpired, signIn } from './key.ts';
import './sign-in.css';

async function checkAndSignIn({ key = '', remember }: Entries) {
  if (/[^\x21-\x7e]/.test(key)) throw new Error('A key has no spaces or accents. Paste the key alone.');
  const me = await call('GET /api/v1/me', { key }).catch((error) => {
    throw error instanceof ApiError && error.status === 401
      ? new Error('That key is not known, or it has expired or been revoked.')
      : error;
  });
  if (me.scope === 'publish') throw new Error('That key can only publish. Use an admin, read or tenant key.');
  signIn(key, { remember: Boolean(remember) });
}

export function SignIn() {
  const attempt = useMutation({ mutationFn: checkAndSignIn });
  const expired = sessionExpired.useValue();
  const submit = (
    <Button type="submit" variant="primary" disabled={attempt.isPending}>
      Sign in
    </Button>
  );
  return (
    <main className="sign-in stack">
      <title>Sign in · Hookline</title>
      <img src="/logo.svg" alt="" width={44} height={44} />
      <h1>Sign in to Hookline</h1>
      <div className="card stack">
        {expired && (
          <Notice tone="warn" icon={TimerOff}>
            Your link or key has expired or been revoked. Ask for a new link, or enter a key.
          </Notice>
        )}
        <Form error={attempt.error} onSubmit={(entries) => attempt.mutate(entries)} buttons={submit}>
          <Field label="API key" name="key" type="password" autoComplete="current-password" required autoFocus />
          <label className="inline">
            <input type="checkbox" name="remember" /> Stay signed in on this browser
          </label>
        </Form>
      </div>
      <p className="soft">
        In a terminal, <code>hookline serve</code> prints a link that signs you in, and where the admin key is kept.
      </p>
    </main>
  );
}
