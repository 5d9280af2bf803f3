const CR = 0x0d;
const LF = 0x0a;
const ZERO = 0x30;
/** Where the status starts in `HTTP/1.1 100`. */
const STATUS_AT = 9;

/**
 * undici skips every interim answer but `100 Continue`, on which it drops the connection. Some servers send that one
 * unasked, so it is turned into a 102, in place, on its way from the socket to the parser.
 */
export class InterimAnswers {
  private finalSeen = true;
  /** Bytes so far of the answer that is being read, and of its current line. */
  private position = 0;
  private lineLength = 0;

  expectAnswer(): void {
    this.finalSeen = false;
    this.position = 0;
    this.lineLength = 0;
  }

  mend(chunk: Buffer): void {
    for (let index = 0; index < chunk.length && !this.finalSeen; index++) {
      const byte = chunk[index];
      if (byte === CR) continue;
      if (byte === LF) {
        if (this.lineLength === 0) this.position = 0;
        this.lineLength = 0;
        continue;
      }
      if (this.position === STATUS_AT && byte !== ZERO + 1) this.finalSeen = true;
      if (this.position === STATUS_AT + 2 && byte === ZERO) chunk[index] = ZERO + 2;
      this.position++;
      this.lineLength++;
    }
  }
}
