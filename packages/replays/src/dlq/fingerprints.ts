import { hash } from 'node:crypto';

const WORDS = 3;
const digest = Buffer.alloc(20);

/**
 * A set of texts at 24 bytes each, outside the heap. It keeps 95 bits of each one's hash, which two of a billion texts
 * share less often than memory flips a bit. It takes one share of all texts, so that any number fit in turns.
 */
export class Fingerprints {
  private readonly slots: number;
  private readonly words: Uint32Array;

  /** `most` bounds the number of texts in all shares together. */
  constructor(
    most: number,
    private readonly share = 0,
    private readonly shares = 1,
  ) {
    this.slots = 2 * Math.ceil(most / shares) + 1024;
    this.words = new Uint32Array(this.slots * WORDS);
  }

  /** True the first time that a text of this share is given. */
  add(text: string): boolean {
    // Asking for a buffer would allocate one, which takes longer than the hash.
    digest.write(hash('sha1', text, 'binary'), 'binary');
    if (digest.readUInt32LE(12) % this.shares !== this.share) return false;
    // The first word is odd, so that zero marks an empty slot.
    const [a, b, c] = [(digest.readUInt32LE(0) | 1) >>> 0, digest.readUInt32LE(4), digest.readUInt32LE(8)];
    const { words, slots } = this;
    for (let slot = digest.readUInt32LE(16) % slots; ; slot = (slot + 1) % slots) {
      const at = slot * WORDS;
      if (words[at] === a && words[at + 1] === b && words[at + 2] === c) return false;
      if (words[at] !== 0) continue;
      words.set([a, b, c], at);
      return true;
    }
  }
}
