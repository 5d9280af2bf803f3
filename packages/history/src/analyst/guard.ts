import { HooklineError } from '@hookline/core';
import { PUBLIC_VIEWS } from '../schema/views.ts';

/** What this ClickHouse holds that a query must not name. */
export interface Catalogue {
  databases: readonly string[];
  /** Of history's own database. */
  tables: readonly string[];
  /** In lower case, like the next. */
  tableFunctions: readonly string[];
  functions: readonly [name: string, category: string][];
}

/** The nodes of a plain `SELECT`. Anything else, such as `SETTINGS` or `APPLY`, which hides its function, is refused. */
const NODES = new Set(
  `SelectWithUnionQuery SelectIntersectExceptQuery SelectQuery Subquery WithElement ExpressionList Function Identifier Literal
   Asterisk QualifiedAsterisk ColumnsTransformerList ColumnsExceptTransformer TablesInSelectQuery TablesInSelectQueryElement
   TableExpression TableIdentifier TableJoin ArrayJoin OrderByElement InterpolateElement WindowDefinition WindowListElement`.split(
    /\s+/,
  ),
);

/** Categories of `system.functions` whose members compute from their arguments and nothing else. */
const PURE_CATEGORIES = new Set(
  `Aggregate Functions,Arithmetic,Arrays,Bit,Bitmap,Comparison,Conditional,Dates and Times,Distance,Encoding,Financial,Hash,IP Address,JSON,Logical,Map,Mathematical,Null,Random Number,Rounding,String,String Replacement,String Search,String Splitting,Tuple,Type Conversion,URL,UUID`.split(
    ',',
  ),
);

/** The pure ones among the other categories, which also hold `file`, `dictGet` and `getSetting`. */
const PURE_FUNCTIONS = new Set(
  `bar transform materialize identity toTypeName byteSize countDigits digits finalizeAggregation parseTimeDelta rowNumberInAllBlocks
   formatReadableSize formatReadableDecimalSize formatReadableQuantity formatReadableTimeDelta caseWithExpression _CAST version`
    .toLowerCase()
    .split(/\s+/),
);

const ONLY_VIEWS = `a query reads only ${PUBLIC_VIEWS.join(', ')}, by those plain names`;

/** Throws unless the tree, as `EXPLAIN AST` prints it, is one `SELECT` that reaches nothing but the public views. */
export function checkTree(lines: readonly string[], catalogue: Catalogue): void {
  const impure = new Set(
    catalogue.functions.flatMap(([name, category]) =>
      PURE_CATEGORIES.has(category) || PURE_FUNCTIONS.has(name) ? [] : name,
    ),
  );
  const isPrivate = (name: string) =>
    catalogue.databases.some((database) => name.startsWith(`${database}.`)) ||
    (catalogue.tables.includes(name) && !(PUBLIC_VIEWS as readonly string[]).includes(name));
  const path: string[] = [];

  for (const line of lines) {
    const [, indent = '', node = '', rest = ''] = /^( *)(\S*) ?(.*)$/s.exec(line) ?? [];
    const name = rest.replace(/ ?\((alias|children) .*$/s, '');
    path.splice(indent.length, path.length, node);
    const parent = path.at(-2);
    if (parent === undefined && node !== 'SelectWithUnionQuery') refuse('only a SELECT can be run');
    if (parent === 'SelectWithUnionQuery' && node !== 'ExpressionList')
      refuse('a query takes no FORMAT, INTO OUTFILE or SETTINGS');
    if (node === 'Set') refuse('a query takes no SETTINGS');
    if (!NODES.has(node)) refuse(`the query uses syntax that is not allowed here (${node})`);

    // `x IN name` reads a table and `x IN name(…)` a table function, so a name is checked wherever it stands.
    if (node === 'TableIdentifier' && name.includes('.')) refuse(`${ONLY_VIEWS}, not ${name}`);
    if (node.endsWith('Identifier') && isPrivate(name)) refuse(`${ONLY_VIEWS}, not ${name}`);
    if (
      node === 'Function' &&
      (parent === 'TableExpression' || catalogue.tableFunctions.includes(name.toLowerCase()))
    ) {
      refuse(`${ONLY_VIEWS}, not ${name}()`);
    }
    if (node === 'Function' && impure.has(name.toLowerCase()))
      refuse(`the function ${name} reaches beyond the query's rows, and is not allowed`);
    // A bare name can stand for its function, as in `arrayMap(file, paths)`.
    if (node === 'Identifier' && impure.has(name.toLowerCase())) {
      refuse(`${name} names a function that is not allowed; if it is your own alias, choose another`);
    }
  }
  if (path.length === 0) refuse('only a SELECT can be run');
}

function refuse(why: string): never {
  throw new HooklineError('SQL_REFUSED', why);
}
