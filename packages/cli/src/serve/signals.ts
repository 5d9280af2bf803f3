import { SECOND } from '@hookline/core/duration';

/** Ctrl-C reaches a program under npm twice, from the terminal and from npm. That is one request. */
const ECHO_MS = SECOND;

/** A script that puts the program in the background, with a lone `&`, means it to outlive its shell. */
const isNpmScript = (script = '') => script.includes('hookline') && !/(?<![&>])&(?!&)/.test(script);

/** Aborts on SIGINT or SIGTERM. A further Ctrl-C ends the process at once, as a crash would. */
export function stopSignal(): AbortSignal {
  const stopping = new AbortController();
  let askedAt = Infinity;
  const ask = (reason: string) => {
    if (reason === 'SIGINT' && Date.now() - askedAt > ECHO_MS) process.exit(130);
    askedAt = Math.min(askedAt, Date.now());
    stopping.abort(reason);
  };
  process.on('SIGINT', ask).on('SIGTERM', ask);
  if (isNpmScript(process.env.npm_lifecycle_script)) {
    // npm passes a signal to the shell that it started, and some shells die of it without passing it on.
    const parent = process.ppid;
    setInterval(() => process.ppid !== parent && ask('npm has ended'), SECOND / 4).unref();
  }
  return stopping.signal;
}

export const whenAborted = (signal: AbortSignal): Promise<void> =>
  new Promise((resolve) => (signal.aborted ? resolve() : signal.addEventListener('abort', () => resolve())));
