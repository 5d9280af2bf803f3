import { stringify } from 'csv-stringify/browser/esm/sync';

/**
 * For a spreadsheet: the byte order mark makes it read UTF-8, and a cell that starts like a formula stays text.
 * Semicolons and tabs are quoted too, since some locales split cells at them.
 */
export const toCsv = (rows: unknown[][]): string =>
  stringify(rows, { bom: true, escape_formulas: true, quoted_match: /[;\t\r]/, cast: { boolean: String } });
