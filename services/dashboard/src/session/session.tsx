import { QueryClientProvider } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { createQueryClient, useApi } from '../api/hooks.ts';
import { Loaded } from '../ui/states.tsx';
import { MeContext } from './access.ts';
import { sessionKey } from './key.ts';
import { SignIn } from './sign-in.tsx';

/** Shows its children once a key is accepted. Each key has a cache of its own, so none sees what another loaded. */
export function Session({ children }: { children: ReactNode }) {
  const key = sessionKey.useValue();
  return <Cache key={key}>{key ? <Identified>{children}</Identified> : <SignIn />}</Cache>;
}

function Cache({ children }: { children: ReactNode }) {
  const [client] = useState(createQueryClient);
  return <QueryClientProvider client={client}>{children}</QueryClientProvider>;
}

function Identified({ children }: { children: ReactNode }) {
  const me = useApi('GET /api/v1/me', {});
  return <Loaded query={me}>{(data) => <MeContext value={data}>{children}</MeContext>}</Loaded>;
}
