import type { OnReadOpts } from 'node:net';

const PREFIX_BYTES = 4;
/** Most answers fit, and so take one read. */
const LANDING_BYTES = 16 * 1024;
/** Far above a fetch's limit with the largest batch on top. What claims more is another protocol. */
const MOST_ANSWER_BYTES = 256 * 1024 * 1024;

/**
 * A socket's `onread` that gives whole answers, each with its length in front. The kernel copies a long one straight
 * into a buffer of its own. Node's usual chunks would have to be joined, and V8 collects the whole heap for every 64 MB
 * of buffers that it has not freed yet.
 */
export function wholeAnswers(onAnswer: (answer: Buffer) => void, onFault: (error: Error) => void): OnReadOpts {
  const landing = Buffer.allocUnsafeSlow(LANDING_BYTES);
  /** `landing`, or an answer that is not whole yet. */
  let target = landing;
  let filled = 0;

  function split(landed: Buffer): void {
    let rest = landed;
    while (rest.length >= PREFIX_BYTES) {
      const size = PREFIX_BYTES + rest.readUInt32BE();
      if (size > MOST_ANSWER_BYTES) {
        onFault(new Error('it is no Kafka broker, or expects TLS'));
        return;
      }
      const answer = Buffer.allocUnsafe(size);
      filled = rest.copy(answer);
      if (filled < size) {
        target = answer;
        return;
      }
      rest = rest.subarray(size);
      onAnswer(answer);
    }
    filled = rest.copy(landing);
  }

  return {
    buffer: () => target.subarray(filled),
    callback(bytes) {
      const landed = target.subarray(0, filled + bytes);
      filled = 0;
      if (target === landing) split(landed);
      else if (landed.length < target.length) filled = landed.length;
      else {
        target = landing;
        onAnswer(landed);
      }
      return true;
    },
  };
}
