import { Compass } from 'lucide-react';
import { useEffect } from 'react';
import { Link, Route, Routes, useLocation } from 'react-router';
import { DeliveryDrawer } from '../screens/deliveries/drawer/delivery-drawer.tsx';
import { Card, Page } from '../ui/page.tsx';
import { Empty } from '../ui/states.tsx';
import { Toaster } from '../ui/toast.tsx';
import { Banners } from './banners.tsx';
import { useScreens } from './screens.ts';
import { useShortcuts } from './shortcuts.ts';
import { Sidebar } from './sidebar.tsx';
import './shell.css';

export function Shell() {
  const { pathname } = useLocation();
  // biome-ignore lint/correctness/useExhaustiveDependencies: each new screen starts at its top
  useEffect(() => void scrollTo(0, 0), [pathname]);
  useShortcuts({ '/': () => document.querySelector<HTMLElement>('.main-search input')?.focus() });
  return (
    <div className="shell">
      <Sidebar />
      <main id="content" className="stack" tabIndex={-1}>
        <Banners />
        <Routes>
          {useScreens().map(({ path, Component }) => (
            <Route key={path} path={path} element={<Component />} />
          ))}
          <Route path="*" element={<NoScreen />} />
        </Routes>
      </main>
      <DeliveryDrawer />
      <Toaster />
    </div>
  );
}

function NoScreen() {
  return (
    <Page title="Page not found">
      <Card>
        <Empty icon={Compass} tone="neutral" title="There is nothing here, or your key may not see it">
          <Link className="button" to="/">
            Go to the overview
          </Link>
        </Empty>
      </Card>
    </Page>
  );
}
