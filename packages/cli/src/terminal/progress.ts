import { clearLine, cursorTo } from 'node:readline';
import { errorColors } from './colors.ts';
import { inert } from './inert.ts';
import { roughly } from './times.ts';

const BAR_WIDTH = 24;
const REDRAW_MS = 100;

export interface Progress {
  /** `share` is from 0 to 1, or `undefined` when the whole is not known. */
  show(share: number | undefined, text: string): void;
  clear(): void;
}

/** One line on standard error that is drawn over itself. It draws nothing off a terminal, or for quick work. */
export function startProgress(stream: NodeJS.WriteStream = process.stderr): Progress {
  const startedAt = Date.now();
  let drawnAt = startedAt;
  const clear = () => {
    if (!stream.isTTY) return;
    cursorTo(stream, 0);
    clearLine(stream, 0);
  };
  return {
    clear,
    show(share, text) {
      if (!stream.isTTY || Date.now() - drawnAt < REDRAW_MS) return;
      drawnAt = Date.now();
      const left =
        share && share < 1 ? `, ${roughly(Math.max(1000, (drawnAt - startedAt) * (1 / share - 1)))} left` : '';
      const words = inert(text + left).slice(0, Math.max(0, (stream.columns || 80) - BAR_WIDTH - 8));
      clear();
      stream.write(share === undefined ? words : `${bar(Math.min(share, 1))} ${words}`);
    },
  };
}

function bar(share: number): string {
  const filled = Math.floor(share * BAR_WIDTH);
  const percent = `${Math.floor(share * 100)}%`.padStart(4);
  return `${errorColors.green('█'.repeat(filled))}${errorColors.dim('░'.repeat(BAR_WIDTH - filled))} ${percent}`;
}
