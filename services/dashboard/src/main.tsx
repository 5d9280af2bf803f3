import './styles/index.css';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { BrowserRouter } from 'react-router';
import { signInFromLink } from './session/key.ts';
import { Session } from './session/session.tsx';
import { Shell } from './shell/shell.tsx';
import { DialogHost } from './ui/dialog.tsx';

signInFromLink();
// A link that is pasted into an open tab changes only the fragment, and loads nothing.
addEventListener('hashchange', signInFromLink);

createRoot(document.getElementById('root') as HTMLElement).render(
  <StrictMode>
    <BrowserRouter useTransitions={false}>
      <Session>
        <DialogHost>
          <Shell />
        </DialogHost>
      </Session>
    </BrowserRouter>
  </StrictMode>,
);
