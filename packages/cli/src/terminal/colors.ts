import picocolors from 'picocolors';

const colorsFor = (stream: NodeJS.WriteStream) => picocolors.createColors(Boolean(stream.isTTY) && stream.hasColors());

export const colors = colorsFor(process.stdout);
export const errorColors = colorsFor(process.stderr);

export type Tone = 'green' | 'yellow' | 'red' | 'cyan' | 'dim' | 'bold';

const TONES: Record<Exclude<Tone, 'bold'>, string[]> = {
  green: ['delivered', 'done', 'routed', 'enabled'],
  yellow: ['retrying', 'unmatched'],
  red: ['undelivered', 'gone', 'failed', 'failing', 'invalid', 'expired'],
  cyan: ['pending', 'running'],
  dim: ['cancelled', 'disabled'],
};

/** The colour of a status or a state. */
export const toneOf = (word: string): Tone | undefined =>
  (Object.keys(TONES) as (keyof typeof TONES)[]).find((tone) => TONES[tone].includes(word));

export const paint = (text: string, tone: Tone | undefined): string => (tone ? colors[tone](text) : text);
