import { setFlagsFromString } from 'node:v8';

/**
 * Under a light load V8 lets a small heap grow by only a few megabytes, and so collects all of it every second, which
 * holds up one delivery in a hundred by tens of milliseconds. V8 reads this flag anew after each collection.
 */
export function collectLessOften(): void {
  setFlagsFromString('--heap-growing-percent=150');
}
