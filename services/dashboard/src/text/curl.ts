/** Linux refuses one argument of 128 KB, and a UTF-16 unit takes up to three bytes. */
const LONGEST_ARGUMENT = 40_000;

/** One word for a POSIX shell, inside which nothing is expanded. */
export const shellQuote = (text: string): string => `'${text.replaceAll("'", String.raw`'\''`)}'`;

/** A command that posts the same bytes to the same URL. */
export function curlCommand(request: { url: string; headers: Record<string, string>; body: string }): string {
  const headers = Object.entries(request.headers).map(
    // To curl, `name:` removes a header and `name;` sends it empty.
    ([name, value]) => `--header ${shellQuote(value === '' ? `${name};` : `${name}: ${value}`)}`,
  );
  const curl = [`curl --include --globoff --url ${shellQuote(request.url)}`, ...headers].join(' \\\n  ');
  const body = shellQuote(request.body);
  return request.body.length > LONGEST_ARGUMENT
    ? `printf %s ${body} | ${curl} \\\n  --data-binary @-`
    : `${curl} \\\n  --data-raw ${body}`;
}
