import './styles/index.css';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { BrowserRouter } from 'react-router';
import { signInFromLink } from './session/key.ts';
import { Session } from './session/session.tsx';
import { Shell } from './shell/shell.tsx';

signInFromLink();
// A link that is pasted into an open tab changes only the fragment, and loads nothing.
addEventListener('hashchange', signInFromLink);

createRoot(document.getElementById('root') as HTMLElement).render(
  <StrictMode>
    <BrowserRouter useTransitions={false}>
      <Session>
        <Shell />
      </Session>
    </BrowserRouter>
  </StrictMode>,
);
