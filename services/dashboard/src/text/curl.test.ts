import { execFileSync } from 'node:child_process';
import { curlCommand } from './curl.ts';

/** Runs the command in a real shell, where `curl` is a function that prints its arguments and then its input. */
function asCurlSeesIt(request) {
  const input = `curl() { printf '%s\\0' "$@"; case "$*" in *'--data-binary @-') cat;; esac; }\n${curlCommand(request)}`;
  const words = execFileSync('sh', { input, encoding: 'utf8' }).split('\0');
  return { args: words.slice(0, -1), input: words.at(-1) };
}

const AWKWARD = `it's "$HOME" $(echo no) \`echo no\` \\' ; & | ! * %s\n\tሰላም 🌍`;

test('the shell expands nothing in the URL, the headers or the body', () => {
  const url = "http://127.0.0.1/a'b?x=[1]&y=$z";
  const { args } = asCurlSeesIt({ url, headers: { "x-it's": '$(echo no)', 'x-empty': '' }, body: `@${AWKWARD}` });
  expect(args).toEqual([
    ...['--include', '--globoff', '--url', url],
    ...['--header', "x-it's: $(echo no)", '--header', 'x-empty;'],
    ...['--data-raw', `@${AWKWARD}`],
  ]);
});

test('a body too long for an argument arrives on standard input', () => {
  const body = AWKWARD.repeat(10_000);
  const { args, input } = asCurlSeesIt({ url: 'http://127.0.0.1/', headers: {}, body });
  expect(args.slice(-2)).toEqual(['--data-binary', '@-']);
  expect(input === body).toBe(true);
});
