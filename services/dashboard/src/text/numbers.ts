const LOCALE = 'en';
const whole = new Intl.NumberFormat(LOCALE);
const compact = new Intl.NumberFormat(LOCALE, { notation: 'compact', maximumFractionDigits: 1 });
const rounded = new Intl.NumberFormat(LOCALE, { maximumFractionDigits: 1 });

export const formatCount = (count: number): string => whole.format(count);
export const formatCompact = (count: number): string => compact.format(count);

export const countOf = (count: number, one: string, many = `${one}s`): string =>
  `${formatCount(count)} ${count === 1 ? one : many}`;

export const countDeliveries = (count: number): string => countOf(count, 'delivery', 'deliveries');

/** Rounded down, so that "100%" means that nothing failed. */
export const formatRate = (rate: number | null | undefined): string =>
  typeof rate === 'number' ? `${Math.floor(rate * 10_000 + 1e-9) / 100}%` : '–';

export function formatBytes(bytes: number): string {
  if (bytes < 1024) return `${bytes} B`;
  return bytes < 1024 ** 2 ? `${rounded.format(bytes / 1024)} KB` : `${rounded.format(bytes / 1024 ** 2)} MB`;
}
