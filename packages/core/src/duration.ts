export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

const UNITS = { d: DAY, h: HOUR, m: MINUTE, s: SECOND, ms: 1 } as const;
const PART = /(\d+(?:\.\d+)?)\s*(ms|s|m|h|d)\s*/g;

/** Milliseconds for `500ms`, `30s`, `1.5h` or `1h30m`, in any letter case; `undefined` for anything else. */
export function parseDuration(text: string): number | undefined {
  let total: number | undefined;
  const rest = text
    .trim()
    .toLowerCase()
    .replace(PART, (_, amount: string, unit: keyof typeof UNITS) => {
      total = (total ?? 0) + Math.round(Number(amount) * UNITS[unit]);
      return '';
    });
  return rest === '' ? total : undefined;
}

/** The shortest exact spelling in one unit, up to `largest`: `90s`, `2m`, `6h`. */
export function formatDuration(ms: number, largest: keyof typeof UNITS = 'd'): string {
  const [unit, size] = Object.entries(UNITS).find(([, size]) => size <= UNITS[largest] && ms % size === 0) ?? ['ms', 1];
  return `${ms / size}${unit}`;
}
