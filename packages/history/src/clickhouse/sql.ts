export type Value = string | number | readonly string[] | readonly number[];

/** SQL text with holes. A value in a hole reaches ClickHouse as a bound parameter, never as part of the text. */
export class Sql {
  constructor(readonly pieces: readonly (string | { value: Value })[]) {}
}

export function sql(text: TemplateStringsArray, ...holes: (Value | Sql)[]): Sql {
  return new Sql(
    text.flatMap((piece, index) => {
      const hole = holes[index];
      if (hole === undefined) return [piece];
      return hole instanceof Sql ? [piece, ...hole.pieces] : [piece, { value: hole }];
    }),
  );
}

/** For text that this program wrote. */
export const trusted = (text: string): Sql => new Sql([text]);

type Clause = Sql | false | undefined;

function joined(operator: string, whenEmpty: string, clauses: Clause[]): Sql {
  const present = clauses.filter((clause) => clause instanceof Sql);
  if (present.length === 0) return trusted(whenEmpty);
  return new Sql(['(', ...present.flatMap(({ pieces }, index) => (index ? [operator, ...pieces] : pieces)), ')']);
}

export const all = (...clauses: Clause[]): Sql => joined(' AND ', '1', clauses);
export const any = (...clauses: Clause[]): Sql => joined(' OR ', '0', clauses);

export interface Statement {
  text: string;
  params: Record<string, Value>;
}

export function bind({ pieces }: Sql): Statement {
  const names = new Map<Value, string>();
  const text = pieces.map((piece) => {
    if (typeof piece === 'string') return piece;
    const name = names.get(piece.value) ?? `p${names.size}`;
    names.set(piece.value, name);
    return `{${name}:${typeOf(piece.value)}}`;
  });
  return { text: text.join(''), params: Object.fromEntries([...names].map(([value, name]) => [name, value])) };
}

function typeOf(value: Value): string {
  if (typeof value === 'object') return `Array(${typeOf(value[0] ?? '')})`;
  return typeof value === 'number' ? 'Int64' : 'String';
}

/** A server takes 128 KB for one parameter. */
const PARAMETER_BYTES = 96 * 1024;

/** Cuts a list into runs whose text fits one parameter. */
export function* parameterSized<Item>(items: readonly Item[], bytesOf: (item: Item) => number): Generator<Item[]> {
  let run: Item[] = [];
  let bytes = 0;
  for (const item of items) {
    if (bytes + bytesOf(item) > PARAMETER_BYTES && run.length > 0) {
      yield run;
      run = [];
      bytes = 0;
    }
    run.push(item);
    bytes += bytesOf(item);
  }
  if (run.length > 0) yield run;
}
