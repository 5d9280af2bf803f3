/** A key, value or header as it is given to the log. A list stands for its parts joined, which spares the caller a copy. */
export type Field = Buffer | string | readonly Buffer[];

export function lengthOf(field: Field): number {
  if (typeof field === 'string') return Buffer.byteLength(field);
  return Buffer.isBuffer(field) ? field.length : field.reduce((sum, part) => sum + part.length, 0);
}

/** Gives the position after it. */
export function writeField(field: Field, target: Buffer, at: number): number {
  if (typeof field === 'string') return at + target.write(field, at);
  let end = at;
  for (const part of Buffer.isBuffer(field) ? [field] : field) {
    target.set(part, end);
    end += part.length;
  }
  return end;
}
