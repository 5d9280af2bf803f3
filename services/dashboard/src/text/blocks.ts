const BLOCK_LENGTH = 8192;

export interface Block {
  start: number;
  text: string;
  /** False for a part of a line that is longer than a block. */
  wholeLines: boolean;
}

/** Cuts text into blocks that a browser can lay out one at a time: after a line, or else between two characters. */
export function blocksOf(text: string): Block[] {
  const blocks: Block[] = [];
  for (let start = 0; start < text.length; ) {
    let part = text.slice(start, start + BLOCK_LENGTH);
    const last = start + part.length === text.length;
    if (!last) part = part.slice(0, part.lastIndexOf('\n') + 1) || part.replace(/[\ud800-\udbff]$/, '');
    const wholeLines = (start === 0 || text[start - 1] === '\n') && (last || part.endsWith('\n'));
    blocks.push({ start, text: part, wholeLines });
    start += part.length;
  }
  return blocks;
}
