import { formatRelative, formatTime, type Instant, type TimeStyle } from '../text/times.ts';
import { zonePreference } from './preferences.ts';
import { createStore } from './store.ts';
import { TwoLines } from './table.tsx';

const tick = createStore(0);
setInterval(() => tick.set(tick.get() + 1), 1000);

function Stamp({ at, children }: { at: Instant; children: string }) {
  const utc = new Date(at).toJSON();
  return (
    <time dateTime={utc} title={`${formatTime(at, 'local', 'full')}\n${utc}`}>
      {children}
    </time>
  );
}

/** In the viewer's chosen zone, with UTC on hover. */
export function Time({ at, as }: { at: Instant; as?: TimeStyle }) {
  return <Stamp at={at}>{formatTime(at, zonePreference.useValue(), as)}</Stamp>;
}

/** "in 2 min" or "5 s ago", kept current. `past` stands in once a time that is waited for has gone by. */
export function RelativeTime({ at, past }: { at: Instant; past?: string }) {
  tick.useValue();
  const now = Date.now();
  return <Stamp at={at}>{past && new Date(at).getTime() < now + 500 ? past : formatRelative(at, now)}</Stamp>;
}

/** For a table: the time of day over the date. */
export function TimeCell({ at }: { at: Instant }) {
  return (
    <TwoLines second={<Time at={at} as="day" />}>
      <Time at={at} as="clockSecond" />
    </TwoLines>
  );
}
