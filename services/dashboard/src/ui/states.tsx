import { CloudAlert, type LucideIcon, SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import { isNotFound } from '../api/client.ts';
import type { Tone } from './badge.tsx';
import { Button } from './button.tsx';
import './states.css';

interface EmptyProps {
  icon: LucideIcon;
  title: string;
  tone?: Tone;
  children?: ReactNode;
}

export function Empty({ icon: Icon, title, tone = 'info', children }: EmptyProps) {
  return (
    <div className="empty" data-tone={tone}>
      <span className="empty-icon">
        <Icon />
      </span>
      <h2>{title}</h2>
      {children}
    </div>
  );
}

export function NoMatch({ what, onClear, children }: { what: string; onClear: () => void; children?: ReactNode }) {
  return (
    <Empty icon={SearchX} tone="neutral" title={`No ${what} match`}>
      <p>Try a longer time window, or fewer filters.</p>
      <Button onClick={onClear}>Clear filters</Button>
      {children}
    </Empty>
  );
}

export function Loading() {
  return (
    <div className="loading" role="status" aria-busy="true" aria-label="Loading">
      <span />
      <span />
      <span />
      <span />
    </div>
  );
}

interface Query<T> {
  data: T | undefined;
  error: Error | null;
  refetch: () => unknown;
}

/** A query's loading and error states. What was loaded stays in view when a refresh fails, unless it is gone. */
export function Loaded<T>({ query, children }: { query: Query<T>; children: (data: T) => ReactNode }) {
  const missing = isNotFound(query.error);
  if (query.data !== undefined && !missing) return children(query.data);
  if (!query.error) return <Loading />;
  return (
    <div role="alert">
      <Empty
        icon={missing ? SearchX : CloudAlert}
        tone={missing ? 'neutral' : 'bad'}
        title={missing ? 'Not found' : 'This could not be loaded'}
      >
        <p>{query.error.message}</p>
        <Button onClick={() => query.refetch()}>Try again</Button>
      </Empty>
    </div>
  );
}
