import type { Socket } from 'node:net';
import { Failure } from '../failure.ts';

/** A connection on its way to being open: how far it has come, and the means to give it up. */
export class Opening {
  /** What it waits for, as the end of "timed out …". */
  stage = '';
  /** Whether what it waits for is the operator's own, and so no fault of the receiver. */
  waitsForUs = false;
  cancelled = false;
  private parts: (Socket | Opening)[] = [];

  constructor(private readonly whole?: Opening) {
    whole?.parts.push(this);
  }

  /** Throws once cancelled, so that no further step is taken. */
  enter(stage: string, waitsForUs = false): void {
    if (this.cancelled) throw new Failure('timeout', stage);
    this.stage = stage;
    this.waitsForUs = waitsForUs;
    this.whole?.enter(stage, waitsForUs);
  }

  /**
   * Resolves at the socket's `event`, and rejects if it fails or is cancelled first. The socket takes the place of the
   * one that it wraps, and closes that itself: Node crashes when the socket under a TLS handshake is destroyed first.
   */
  until<Opened extends Socket>(socket: Opened, event: string): Promise<Opened> {
    this.parts = [socket];
    return new Promise((resolve, reject) => {
      const closed = () => reject(Object.assign(new Error('closed'), { code: 'ECONNRESET' }));
      // The listener for errors stays, so that none is unhandled before the socket's next owner listens.
      socket.on('error', reject).once('close', closed);
      socket.once(event, () => resolve(socket.off('close', closed)));
    });
  }

  destroy(): void {
    this.cancelled = true;
    for (const part of this.parts) part.destroy();
  }
}
