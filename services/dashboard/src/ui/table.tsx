import type { MouseEvent, ReactNode } from 'react';
import './table.css';

export interface Column<Row> {
  name: string;
  /** Stands in the heading for the name; `null` leaves the name to screen readers. */
  heading?: ReactNode;
  cell: (row: Row) => ReactNode;
  /** A share of the spare width, within which the text is clipped. Without one, a column fits its content. */
  grow?: number;
  /** The column is left out where the table is narrower than this. */
  needs?: 'medium' | 'wide';
  alignEnd?: boolean;
}

interface TableProps<Row> {
  label: string;
  columns: (Column<Row> | false)[];
  rows: readonly Row[];
  keyOf: (row: Row) => string;
  currentKey?: string | null;
  /** It may be wider than the screen and holds no link, so the keyboard must reach it to scroll it. */
  scrolls?: boolean;
}

/** A click anywhere on a row follows its `row-link`, which is also what the keyboard and screen readers get. */
function followRowLink({ target, currentTarget }: MouseEvent) {
  if ((target as Element).closest('a, button, input, label') || String(getSelection()) !== '') return;
  currentTarget.querySelector<HTMLElement>('.row-link')?.click();
}

export function Table<Row>({ label, columns, rows, keyOf, currentKey, scrolls }: TableProps<Row>) {
  const shown = columns.filter((column) => column !== false);
  const layoutOf = ({ grow, needs, alignEnd }: Column<Row>) => ({
    className: [grow && 'grow', needs && `needs-${needs}`, alignEnd && 'align-end'].filter(Boolean).join(' '),
    style: grow ? { width: `${grow}%` } : undefined,
  });
  return (
    <div className="table-frame" tabIndex={scrolls ? 0 : undefined}>
      <table aria-label={label}>
        <thead>
          <tr>
            {shown.map((column) => (
              <th key={column.name} scope="col" {...layoutOf(column)}>
                {column.heading === null ? (
                  <span className="unseen">{column.name}</span>
                ) : (
                  (column.heading ?? column.name)
                )}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={keyOf(row)} aria-current={keyOf(row) === currentKey || undefined} onClick={followRowLink}>
              {shown.map((column) => (
                <td key={column.name} {...layoutOf(column)}>
                  {column.cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

/** A cell of two lines, the second one quieter. */
export function TwoLines({ children, second }: { children: ReactNode; second: ReactNode }) {
  return (
    <>
      <span className="clip">{children}</span>
      <span className="clip soft small">{second}</span>
    </>
  );
}
