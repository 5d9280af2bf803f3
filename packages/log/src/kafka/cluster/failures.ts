import { HooklineError, messageOf, SECOND, sleep, systemClock } from '@hookline/core';
import { describeErrorCode } from '../protocol/kafkajs.ts';
import { ErrorCode } from '../protocol/messages.ts';

/** How long a call rides out a leader move or a lost connection before it rejects. */
export const PATIENCE_MS = 5 * SECOND;
export const RETRY_MS = 100;

/** The one code that passes by itself. */
export const unavailable = (message: string, cause?: unknown) =>
  new HooklineError('LOG_UNAVAILABLE', message, { cause });

export const isUnavailable = (error: unknown) => (error as HooklineError).code === 'LOG_UNAVAILABLE';

/** For an error code in a broker's answer. `doing` completes "cannot …". */
export function refusal(errorCode: number, doing: string, detail?: string | null): HooklineError {
  const { type, message, retriable } = describeErrorCode(errorCode);
  if (type.endsWith('AUTHORIZATION_FAILED')) {
    const advice = '`hookline topics plan` lists the rights that it needs';
    return new HooklineError('KAFKA_DENIED', `Kafka does not allow this user to ${doing}; ${advice}`);
  }
  const text = `cannot ${doing}: ${detail ?? message}`;
  if (isTooLarge(errorCode)) return new HooklineError('RECORD_TOO_LARGE', text);
  // A code that kafkajs does not know, or the broker's own "unknown", is no reason to give up.
  return retriable || ['KAFKAJS_UNKNOWN_ERROR_CODE', 'UNKNOWN', 'BROKER_NOT_AVAILABLE'].includes(type)
    ? unavailable(text)
    : new HooklineError('KAFKA_REFUSED', text);
}

export function check(errorCode: number, doing: string): void {
  if (errorCode !== 0) throw refusal(errorCode, doing);
}

export const isTooLarge = (errorCode: number) =>
  errorCode === ErrorCode.messageTooLarge || errorCode === ErrorCode.recordListTooLarge;

/** OpenSSL's alerts and its verdicts on a certificate, as Node names them. */
const TLS_CODE = /^ERR_(SSL|TLS|OSSL)_|CERT|^UNABLE_TO_|^INVALID_(CA|PURPOSE)$/;

/** For a connection that could not be made or was lost. */
export function connectionFailure(broker: string, cause: unknown): HooklineError {
  const { name, code = '', reason = messageOf(cause) } = cause as NodeJS.ErrnoException & { reason?: string };
  if (name === 'KafkaJSSASLAuthenticationError' || name === 'KafkaJSProtocolError') {
    return new HooklineError('KAFKA_AUTHENTICATION', `Kafka at ${broker} refused the SASL login: ${reason}`, { cause });
  }
  if (TLS_CODE.test(code)) {
    return new HooklineError('KAFKA_TLS', `TLS with Kafka at ${broker} failed: ${reason}`, { cause });
  }
  return unavailable(`cannot reach Kafka at ${broker}: ${reason || code}`, cause);
}

/** Repeats `work` while Kafka is unavailable, for up to `PATIENCE_MS`. `work` is told when it is a repeat. */
export async function patiently<T>(closed: AbortSignal, work: (again: boolean) => Promise<T>): Promise<T> {
  const deadline = performance.now() + PATIENCE_MS;
  for (let again = false; ; again = true) {
    try {
      return await work(again);
    } catch (error) {
      if (!isUnavailable(error) || closed.aborted || performance.now() > deadline) throw error;
    }
    await sleep(systemClock, RETRY_MS, closed);
  }
}
