import type { EventState } from '@hookline/wire';
import { CircleSlash, Split, TriangleAlert } from 'lucide-react';
import type { Look } from '../../ui/badge.tsx';

export const STATE_LOOKS = {
  routed: { label: 'Routed', tone: 'info', icon: Split },
  unmatched: { label: 'Unmatched', tone: 'neutral', icon: CircleSlash },
  invalid: { label: 'Invalid', tone: 'bad', icon: TriangleAlert },
} satisfies Record<EventState, Look>;
