import { setImmediate as nextTurn } from 'node:timers/promises';
import { withoutBom } from '@hookline/core';
import { Problem } from './problem.ts';

const LINE_FEED = 0x0a;
const CARRIAGE_RETURN = 0x0d;
const isSpace = (byte: number | undefined) => byte === 0x20 || byte === 0x09 || byte === CARRIAGE_RETURN;

/** About a millisecond of parsing. Deliveries share the event loop, and go on between turns. */
const BYTES_PER_TURN = 256 * 1024;

/**
 * Gives `take` each line of NDJSON that is not blank, without its ending, and with its number from 1. A problem that
 * `take` throws gets that number.
 */
export async function forEachLine(body: Buffer, take: (bytes: Buffer, line: number) => void): Promise<void> {
  const text = withoutBom(body);
  let turnEnd = BYTES_PER_TURN;
  for (let start = 0, line = 1; start < text.length; line++) {
    let end = start;
    while (isSpace(text[end])) end++;
    if (end < text.length && text[end] !== LINE_FEED) {
      end = text.indexOf(LINE_FEED, end);
      if (end < 0) end = text.length;
      try {
        take(text.subarray(start, text[end - 1] === CARRIAGE_RETURN ? end - 1 : end), line);
      } catch (error) {
        throw error instanceof Problem ? error.atLine(line) : error;
      }
    }
    start = end + 1;
    if (start < turnEnd) continue;
    await nextTurn();
    turnEnd = start + BYTES_PER_TURN;
  }
}
