import type { WebhookPatch } from '@hookline/wire';

/** One `Name: value` to a line. */
const headersToText = (headers: Record<string, string>): string =>
  Object.entries(headers)
    .map(([name, value]) => `${name}: ${value}`)
    .join('\n');

const linesOf = (text = '') =>
  text
    .split(/[\r\n]+/)
    .map((line) => line.trim())
    .filter(Boolean);

function headersFromText(text: string | undefined): Record<string, string> {
  const pairs = linesOf(text).map((line, index) => {
    const colon = line.indexOf(':');
    if (colon < 1) throw new Error(`Header ${index + 1} must be a name, a colon and a value.`);
    return [line.slice(0, colon).trim(), line.slice(colon + 1).trim()];
  });
  return Object.fromEntries(pairs);
}

/** The form's entries as the API's settings. Types are one to a line or between commas; none means all. */
export function settingsFrom(entries: Record<string, string | undefined>): WebhookPatch & { url: string } {
  const events = linesOf(entries.events?.replaceAll(',', '\n'));
  return {
    url: entries.url ?? '',
    description: entries.description ?? '',
    events: events.length > 0 ? events : ['*'],
    headers: headersFromText(entries.headers),
    maxConcurrency: entries.maxConcurrency ? Number(entries.maxConcurrency) : undefined,
    rateLimit: entries.rateLimit ? Number(entries.rateLimit) : null,
    body: entries.body === 'data' ? 'data' : 'event',
  };
}

/** Only what was edited, so that a save neither rewrites the rest nor undoes someone else's change to it. */
export function changesBetween(before: WebhookPatch, after: WebhookPatch): WebhookPatch {
  const changed = Object.entries(after).filter(
    ([name, value]) => JSON.stringify(value) !== JSON.stringify(before[name as keyof WebhookPatch]),
  );
  return Object.fromEntries(changed);
}

/** What the form's fields start with. */
export const entriesOf = (settings: WebhookPatch): Record<string, string | undefined> => ({
  url: settings.url,
  description: settings.description,
  events: settings.events?.join(', '),
  headers: headersToText(settings.headers ?? {}),
  maxConcurrency: settings.maxConcurrency?.toString(),
  rateLimit: settings.rateLimit?.toString(),
  body: settings.body,
});
