import { ChevronLeft } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';

interface PageProps {
  title: string;
  /** A line under the title. */
  lead?: ReactNode;
  /** A way back, above the title. */
  parent?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

export function Page({ title, lead, parent, actions, children }: PageProps) {
  return (
    <div className="stack">
      <title>{`${title} · Hookline`}</title>
      <header className="page-header">
        <div>
          {parent}
          <h1>{title}</h1>
          {lead && <div className="soft">{lead}</div>}
        </div>
        {actions && <div className="row">{actions}</div>}
      </header>
      {children}
    </div>
  );
}

export function Card({ title, aside, children }: { title?: string; aside?: ReactNode; children: ReactNode }) {
  return (
    <section className="card">
      {title && (
        <header>
          <h2>{title}</h2>
          {aside}
        </header>
      )}
      {children}
    </section>
  );
}

/** Names with their values. One without a value is left out. */
export function Facts({ facts }: { facts: Record<string, ReactNode> }) {
  const present = Object.entries(facts).filter(([, value]) => value || value === 0);
  return (
    <dl className="facts">
      {present.flatMap(([name, value]) => [<dt key={`name ${name}`}>{name}</dt>, <dd key={name}>{value}</dd>])}
    </dl>
  );
}

export function ParentLink({ to, children }: { to: string; children: string }) {
  return (
    <Link className="inline parent-link" to={to}>
      <ChevronLeft />
      {children}
    </Link>
  );
}
