import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import './badge.css';

export type Tone = 'neutral' | 'good' | 'warn' | 'bad' | 'odd' | 'info';

/** How a state is shown wherever it appears. The icon and the label tell states apart without colour. */
export interface Look {
  label: string;
  tone: Tone;
  icon?: LucideIcon;
}

export function Badge({ label, tone, icon: Icon }: Look) {
  return (
    <span className="badge" data-tone={tone}>
      {Icon && <Icon />}
      {label}
    </span>
  );
}

interface NoticeProps {
  tone: Tone;
  icon: LucideIcon;
  action?: ReactNode;
  children: ReactNode;
}

export function Notice({ tone, icon: Icon, action, children }: NoticeProps) {
  return (
    <div className="notice" data-tone={tone}>
      <Icon />
      <div>{children}</div>
      {action}
    </div>
  );
}
