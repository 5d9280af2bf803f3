import { LogOut, Menu, Monitor, Moon, Sun } from 'lucide-react';
import { useState } from 'react';
import { Link, NavLink } from 'react-router';
import { useMe } from '../session/access.ts';
import { signOut } from '../session/key.ts';
import { IconButton } from '../ui/button.tsx';
import { themePreference, zonePreference } from '../ui/preferences.ts';
import { Segmented } from '../ui/segmented.tsx';
import { RelativeTime } from '../ui/time.tsx';
import { useScreens } from './screens.ts';
import './sidebar.css';

const THEMES = [
  { value: 'system', label: 'System theme', icon: <Monitor aria-label="System theme" /> },
  { value: 'light', label: 'Light theme', icon: <Sun aria-label="Light theme" /> },
  { value: 'dark', label: 'Dark theme', icon: <Moon aria-label="Dark theme" /> },
] as const;

const ZONES = [
  { value: 'local', label: 'Local time' },
  { value: 'utc', label: 'UTC' },
] as const;

export function Sidebar() {
  const [open, setOpen] = useState(false);
  const items = useScreens().flatMap(({ path, menu }) => (menu ? [{ path, ...menu }] : []));
  const groups = [...new Set(items.map(({ group }) => group))];
  return (
    <header className="sidebar" data-open={open}>
      <a className="skip-link button" href="#content">
        Skip to content
      </a>
      <div className="brand">
        <Link to="/">
          <img src="/logo.svg" alt="" width={24} height={24} />
          Hookline
        </Link>
        <IconButton label="Menu" icon={Menu} aria-expanded={open} onClick={() => setOpen(!open)} />
      </div>
      <nav aria-label="Main">
        {groups.map((group) => (
          <div key={group}>
            <p>{group}</p>
            {items
              .filter((item) => item.group === group)
              .map(({ path, label, icon: Icon }) => (
                <NavLink key={path} to={path} onClick={() => setOpen(false)}>
                  <Icon />
                  {label}
                </NavLink>
              ))}
          </div>
        ))}
      </nav>
      <div className="sidebar-foot small">
        <Segmented label="Time zone" options={ZONES} value={zonePreference.useValue()} onChange={zonePreference.set} />
        <Segmented label="Theme" options={THEMES} value={themePreference.useValue()} onChange={themePreference.set} />
        <Identity />
      </div>
    </header>
  );
}

function Identity() {
  const { scope, tenant, expiresAt } = useMe();
  return (
    <div className="identity">
      <span>
        <strong className="clip">{tenant ?? (scope === 'admin' ? 'Admin' : 'Read only')}</strong>
        <span className="clip soft">
          {expiresAt ? (
            <>
              Expires <RelativeTime at={expiresAt} past="now" />
            </>
          ) : (
            'Signed in with a key'
          )}
        </span>
      </span>
      <IconButton label="Sign out" icon={LogOut} onClick={signOut} />
    </div>
  );
}
