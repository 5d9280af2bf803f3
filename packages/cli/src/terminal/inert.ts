/** Control characters, which a terminal obeys, and the marks that reorder the text around them. */
const ACTIVE = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;
const SHORT: Record<string, string> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };

const spelled = (character: string) =>
  SHORT[character] ?? `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** Someone else's text as one line that can do nothing to a terminal. */
export const inert = (text: string): string => text.replace(ACTIVE, spelled);

/** The same, keeping its lines and tabs. JSON text keeps its meaning too, since the escapes are JSON's own. */
export const inertLines = (text: string): string =>
  text.replace(/\r\n/g, '\n').replace(ACTIVE, (found) => ('\n\t'.includes(found) ? found : spelled(found)));

/** One word of a command that can be pasted into a POSIX shell. */
export const shellWord = (text: string): string =>
  /^[\w@%+=:,./-]+$/.test(text) ? text : `'${inert(text).replaceAll("'", "'\\''")}'`;
