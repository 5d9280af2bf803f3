/** Values nested deeper stay on one line, so that the layout is never more than a small multiple of its input. */
export const DEEPEST_INDENT = 16;

const STRING = String.raw`"[^"\\]*(?:\\.[^"\\]*)*"`;
const TOKEN = new RegExp(String.raw`${STRING}|\{\s*\}|\[\s*\]|[{}[\],:]|[^\s{}[\],:]+`, 'g');
const COLOURED = new RegExp(String.raw`(${STRING}:?|-?\d[\d.eE+-]*|true|false|null)`);
const BREAKS = Array.from({ length: DEEPEST_INDENT + 1 }, (_, depth) => `\n${'\t'.repeat(depth)}`);

export function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/** Indents valid JSON by moving white space alone: every digit, escape and repeated key stays as it was written. */
export function layOutJson(json: string): string {
  const parts: string[] = [];
  let depth = 0;
  for (const token of json.match(TOKEN) ?? []) {
    if (token === '{' || token === '[') parts.push(token, BREAKS[++depth] ?? '');
    else if (token === '}' || token === ']') parts.push(depth-- > DEEPEST_INDENT ? '' : (BREAKS[depth] ?? ''), token);
    else if (token === ',') parts.push(token, BREAKS[depth] ?? ' ');
    else if (token === ':') parts.push(': ');
    else if (token[0] === '{' || token[0] === '[') parts.push(token[0] === '{' ? '{}' : '[]');
    else parts.push(token);
  }
  return parts.join('');
}

export interface Piece {
  kind: 'key' | 'string' | 'number' | 'literal' | 'plain';
  text: string;
}

/** Whole lines of laid-out JSON, as the pieces to colour. */
export const piecesOf = (lines: string): Piece[] =>
  lines.split(COLOURED).map((text, index) => ({ kind: index % 2 === 0 ? 'plain' : kindOf(text), text }));

function kindOf(token: string): Piece['kind'] {
  if (token.startsWith('"')) return token.endsWith(':') ? 'key' : 'string';
  return /^[tfn]/.test(token) ? 'literal' : 'number';
}
