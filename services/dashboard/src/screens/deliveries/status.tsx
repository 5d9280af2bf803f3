import { DELIVERY_STATUSES } from '@hookline/core/records/codes';
import type { Code, DeliveryStatus } from '@hookline/wire';
import { Ban, Check, Clock, RotateCw, Unplug, X } from 'lucide-react';
import { Badge, type Look } from '../../ui/badge.tsx';
import './status.css';

export const STATUS_LOOKS: Record<DeliveryStatus, Look> = {
  delivered: { label: 'Delivered', tone: 'good', icon: Check },
  pending: { label: 'Pending', tone: 'info', icon: Clock },
  retrying: { label: 'Retrying', tone: 'warn', icon: RotateCw },
  undelivered: { label: 'Undelivered', tone: 'bad', icon: X },
  gone: { label: 'Gone', tone: 'odd', icon: Unplug },
  cancelled: { label: 'Cancelled', tone: 'neutral', icon: Ban },
};

export const CODE_LABELS: Record<Code, string> = {
  WEBHOOK_REJECTED: 'Rejected',
  WEBHOOK_TIMEOUT: 'Timed out',
  WEBHOOK_UNREACHABLE: 'Unreachable',
  WEBHOOK_EXHAUSTED: 'Out of attempts',
  WEBHOOK_DISABLED: 'Webhook disabled',
};

/** From good to bad, as charts stack them. */
export const STATUS_ORDER = Object.keys(STATUS_LOOKS) as DeliveryStatus[];

export const statusesIn = (list = ''): DeliveryStatus[] =>
  DELIVERY_STATUSES.filter((status) => list.toLowerCase().split(',').includes(status));

export const StatusBadge = ({ status }: { status: DeliveryStatus }) => <Badge {...STATUS_LOOKS[status]} />;

interface StatusChipsProps {
  chosen: DeliveryStatus[];
  onChange: (chosen: DeliveryStatus[]) => void;
}

export function StatusChips({ chosen, onChange }: StatusChipsProps) {
  const toggle = (status: DeliveryStatus) =>
    onChange(chosen.includes(status) ? chosen.filter((other) => other !== status) : [...chosen, status]);
  return (
    <fieldset className="status-chips" aria-label="Status">
      {STATUS_ORDER.map((status) => (
        <button
          key={status}
          type="button"
          data-tone={STATUS_LOOKS[status].tone}
          aria-pressed={chosen.includes(status)}
          onClick={() => toggle(status)}
        >
          {chosen.includes(status) ? <Check /> : <span className="dot" />}
          {STATUS_LOOKS[status].label}
        </button>
      ))}
    </fieldset>
  );
}
