import { type Answer, limits, messageOf } from '@hookline/core';

/** A failure that is already in the words for history. */
export class Failure extends Error {
  constructor(
    readonly kind: Exclude<Answer['kind'], 'response'>,
    reason: string,
  ) {
    super(reason);
  }
}

export const codeOf = (error: unknown): string => String((error as NodeJS.ErrnoException | undefined)?.code ?? '');

const SHORTAGES: Record<string, string> = {
  EMFILE: 'Hookline has no file descriptor left; raise its limit (ulimit -n)',
  ENFILE: 'the machine has no file descriptor left',
  ENOBUFS: 'the machine has no socket buffers left',
  ENOMEM: 'the machine has no memory left for a socket',
  EADDRINUSE: 'the machine has no local port left',
  EADDRNOTAVAIL: 'the machine has no local port left',
};

const CLOSED = 'closed the connection without answering';
const FAULTS: Record<string, string> = {
  ECONNREFUSED: 'refused the connection; is the receiver running, and on that port?',
  ETIMEDOUT: 'did not accept the connection; is a firewall dropping it?',
  EHOSTUNREACH: 'cannot be reached: there is no route to that host',
  ENETUNREACH: 'cannot be reached: there is no route to that network',
  ECONNRESET: 'reset the connection without answering',
  EPIPE: CLOSED,
  UND_ERR_SOCKET: CLOSED,
  UND_ERR_HEADERS_OVERFLOW: `answered with more than ${limits.answerHeaderBytes / 1024} KB of headers`,
};

/** Puts what went wrong with `peer` in words that a person can act on. */
export function failureOf(error: unknown, peer: string): Failure {
  if (error instanceof Failure) return error;
  const code = codeOf(error);
  const message = messageOf(error);
  if (SHORTAGES[code]) return new Failure('shortage', `${SHORTAGES[code]} (${code})`);
  if ((error as Error).name === 'HTTPParserError' || /^bad (upgrade|response)$/.test(message)) {
    return new Failure('unreachable', `${peer} did not answer in HTTP/1.1; check the scheme and port: ${message}`);
  }
  return new Failure(
    'unreachable',
    FAULTS[code] ? `${peer} ${FAULTS[code]}` : `the request to ${peer} failed: ${message}`,
  );
}
