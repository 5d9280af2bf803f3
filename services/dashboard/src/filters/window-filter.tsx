import { fromTimeInput, toTimeInput } from '../text/times.ts';
import { zonePreference } from '../ui/preferences.ts';
import { SelectFilter } from './select-filter.tsx';
import { type Filters, startOfLast, type WindowName } from './use-filters.ts';

const WINDOWS = {
  '': 'Any time',
  '15m': 'Last 15 minutes',
  '1h': 'Last hour',
  '24h': 'Last 24 hours',
  '7d': 'Last 7 days',
  '30d': 'Last 30 days',
  between: 'Between…',
};

export function WindowFilter({ filters: { values, set } }: { filters: Filters<WindowName> }) {
  const zone = zonePreference.useValue();
  const between = Boolean(values.from || values.to);
  function choose(choice: string | undefined) {
    if (choice === 'between') set({ last: undefined, from: startOfLast(values.last ?? '1h') });
    else set({ last: choice, from: undefined, to: undefined });
  }
  const end = (name: 'from' | 'to', label: string) => (
    <label className="inline time-end">
      <span className="soft">{zone === 'utc' ? `${label} (UTC)` : label}</span>
      <input
        type="datetime-local"
        step={1}
        max="9999-12-31T23:59:59"
        value={toTimeInput(values[name], zone)}
        // A time that is half typed has no value yet, and changes nothing.
        onChange={({ target }) => target.validity.badInput || set({ [name]: fromTimeInput(target.value, zone) })}
      />
    </label>
  );
  return (
    <>
      <SelectFilter label="Time window" value={between ? 'between' : values.last} options={WINDOWS} onChange={choose} />
      {between && (
        <div className="row">
          {end('from', 'From')}
          {end('to', 'To')}
        </div>
      )}
    </>
  );
}
