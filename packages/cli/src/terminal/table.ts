import stringWidth from 'string-width';
import { colors, paint, type Tone, toneOf } from './colors.ts';
import { inert, inertLines } from './inert.ts';
import { note, print } from './print.ts';
import { localTime, zoneName } from './times.ts';

/** `loose` text may be cut to fit the terminal. An id never is, so that it can be copied. */
export type Cell = string | number | null | undefined | { text: string; tone?: Tone; loose?: boolean; time?: boolean };

/** By heading, what each column shows of a row. */
export type Columns<Row> = Record<string, (row: Row) => Cell>;

export const state = (word: string): Cell => ({ text: word, tone: toneOf(word) });
export const loose = (text: string | null): Cell => (text ? { text, loose: true } : null);
export const time = (at: string | null): Cell => at && { text: localTime(at), time: true };

const GAP = '  ';
const NARROWEST_LOOSE = 24;

function shown(cell: Cell) {
  const parts = typeof cell === 'object' && cell ? cell : { text: String(cell ?? '') };
  const text = inert(parts.text) || '-';
  return { ...parts, text, width: stringWidth(text), isNumber: typeof cell === 'number' };
}
type Shown = ReturnType<typeof shown>;

/** The lines of a table, with loose columns cut when the whole is wider than `room`. */
export function layOut(headings: readonly string[], rows: readonly Cell[][], room = Infinity): string[] {
  const body = rows.map((row) => row.map(shown));
  const columns = headings.map((heading, at) => {
    const cells = body.map((row) => row[at] as Shown);
    return {
      width: cells.reduce((widest, cell) => Math.max(widest, cell.width), shown(heading).width),
      right: cells.some((cell) => cell.isNumber),
      loose: cells.some((cell) => cell.loose),
    };
  });
  let excess = columns.reduce((sum, column) => sum + column.width + GAP.length, -GAP.length) - room;
  for (const column of columns.filter(({ loose }) => loose).sort((a, b) => b.width - a.width)) {
    const cut = Math.max(0, Math.min(excess, column.width - NARROWEST_LOOSE));
    column.width -= cut;
    excess -= cut;
  }
  const line = (cells: Shown[]) =>
    columns
      .map(({ width, right }, at) => {
        const cell = cutTo(width, cells[at] as Shown);
        const [text, padding] = [paint(cell.text, cell.tone), ' '.repeat(width - cell.width)];
        return right ? padding + text : text + padding;
      })
      .join(GAP)
      .trimEnd();
  return [colors.bold(line(headings.map(shown))), ...body.map(line)];
}

function cutTo(width: number, cell: Shown): Shown {
  if (cell.width <= width) return cell;
  let text = '';
  for (const { segment } of new Intl.Segmenter().segment(cell.text.slice(0, 8 * width))) {
    if (stringWidth(text + segment) >= width) break;
    text += segment;
  }
  return { ...cell, text: `${text}…`, width: stringWidth(text) + 1 };
}

export function printTable<Row>(columns: Columns<Row>, rows: readonly Row[]): void {
  const cells = rows.map((row) => Object.values(columns).map((cellOf) => cellOf(row)));
  print(layOut(Object.keys(columns), cells, process.stdout.columns || undefined).join('\n'));
  noteZone(cells.flat());
}

/** One thing, a field to a line. Empty fields are left out. */
export function printFields(fields: Record<string, Cell>): void {
  const present = Object.entries(fields).filter(([, cell]) => cell !== null && cell !== undefined && cell !== '');
  const width = Math.max(...present.map(([name]) => name.length));
  for (const [name, cell] of present) {
    const { text, tone } = shown(cell);
    print(colors.dim(name.padEnd(width)) + GAP + paint(text, tone));
  }
  noteZone(Object.values(fields));
}

/** A body under its title, with its lines as they are. */
export const printBlock = (title: string, text: string): void => print('', colors.bold(title), inertLines(text));

let zoneNoted = false;

function noteZone(cells: readonly Cell[]): void {
  if (zoneNoted || !cells.some((cell) => typeof cell === 'object' && cell?.time)) return;
  zoneNoted = true;
  process.once('beforeExit', () => note(`Times are in ${zoneName()}.`));
}
