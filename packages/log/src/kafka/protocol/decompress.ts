/// <reference path="./snappyjs.d.ts" />

import { gunzipSync } from 'node:zlib';
import { Decompress } from 'fzstd';
import { decompressFrameSync } from 'lz4-napi';
import snappy from 'snappyjs';
import { Reader } from './bytes.ts';

/** The most that one compressed batch may hold. Producers close a batch at about a megabyte by default. */
export const MAX_BATCH_BYTES = 64 * 1024 * 1024;

const CODECS = [(plain: Buffer) => plain, gunzip, unsnappy, unlz4, unzstd];

/** `codec` is the number in a batch's attributes. Throws before it would hold much more than `maxBytes`. */
export function decompress(codec: number, data: Buffer, maxBytes = MAX_BATCH_BYTES): Buffer {
  const expand = CODECS[codec];
  if (!expand) throw new Error(`its compression type ${codec} is unknown`);
  return expand(data, maxBytes);
}

const tooLarge = (maxBytes: number) => new Error(`it expands to more than ${maxBytes} bytes`);

function gunzip(data: Buffer, maxBytes: number): Buffer {
  try {
    return gunzipSync(data, { maxOutputLength: maxBytes });
  } catch (error) {
    throw (error as NodeJS.ErrnoException).code === 'ERR_BUFFER_TOO_LARGE' ? tooLarge(maxBytes) : error;
  }
}

const XERIAL_MAGIC = Buffer.from('\x82SNAPPY\0', 'latin1');
const XERIAL_HEADER_BYTES = 16;

/** librdkafka writes one bare block; Java writes many, in xerial's framing. */
function unsnappy(data: Buffer, maxBytes: number): Buffer {
  const framed = data.subarray(0, XERIAL_MAGIC.length).equals(XERIAL_MAGIC);
  if (!framed) return Buffer.from(snappy.uncompress(data, maxBytes).buffer);
  const blocks: Uint8Array[] = [];
  let room = maxBytes;
  for (const reader = new Reader(data, XERIAL_HEADER_BYTES); reader.remaining > 0; ) {
    const block = snappy.uncompress(reader.bytes(reader.int32()), room);
    room -= block.length;
    blocks.push(block);
  }
  return Buffer.concat(blocks);
}

const LZ4_LARGEST_RATIO = 255;

/** The library takes no cap, so the frame's block headers give a bound first. */
function unlz4(data: Buffer, maxBytes: number): Buffer {
  const flags = data.readUInt8(4);
  const blockBytes = 1 << (8 + 2 * ((data.readUInt8(5) >> 4) & 7));
  const [blockChecksum, contentSize, contentChecksum] = [flags & 16 ? 4 : 0, flags & 8 ? 8 : 0, flags & 4 ? 4 : 0];
  const reader = new Reader(data, 7 + contentSize);
  const nextBlock = () => data.readUInt32LE(reader.skip(4)) & 0x7fffffff;
  let bound = 0;
  for (let size = nextBlock(); size > 0; size = nextBlock()) {
    reader.skip(size + blockChecksum);
    bound += Math.min(blockBytes, size * LZ4_LARGEST_RATIO);
  }
  if (bound > maxBytes) throw tooLarge(maxBytes);
  return decompressFrameSync(data.subarray(0, reader.at + contentChecksum));
}

const ZSTD_SINGLE_SEGMENT = 32;
const ZSTD_BLOCK_BYTES = 128 * 1024;

function unzstd(data: Buffer, maxBytes: number): Buffer {
  const blocks: Uint8Array[] = [];
  let room = maxBytes;
  const keep = (block: Uint8Array) => {
    room -= block.length;
    if (room < 0) throw tooLarge(maxBytes);
    blocks.push(block);
  };
  for (const reader = new Reader(data); reader.remaining > 0; ) {
    new Decompress(keep).push(nextZstdFrame(reader, maxBytes), true);
  }
  return Buffer.concat(blocks);
}

/**
 * fzstd allocates the window that a frame asks for, and shifts all of it after each block. Java asks for 2 MB however
 * small the batch is, so this gives the frame with a window no larger than its blocks can fill.
 */
function nextZstdFrame(reader: Reader, maxBytes: number): Buffer {
  const { buffer } = reader;
  const start = reader.skip(4);
  const flags = buffer.readUInt8(reader.skip(1));
  const single = (flags & ZSTD_SINGLE_SEGMENT) !== 0;
  const sizeBytes = flags >> 6 ? 1 << (flags >> 6) : Number(single);
  reader.skip(Number(!single) + ((1 << (flags & 3)) >> 1));
  const size = reader.bytes(sizeBytes).reduceRight((sum, byte) => sum * 256 + byte, 0);
  let blocks = 0;
  for (let header = 0; (header & 1) === 0; blocks++) {
    header = buffer.readUIntLE(reader.skip(3), 3);
    const repeatsOneByte = ((header >> 1) & 3) === 1;
    reader.skip(repeatsOneByte ? 1 : header >> 3);
  }
  reader.skip(flags & 4);
  if (size > maxBytes) throw tooLarge(maxBytes);
  const frame = Buffer.from(buffer.subarray(start, reader.at));
  const exponent = Math.ceil(Math.log2(Math.min(blocks * ZSTD_BLOCK_BYTES, maxBytes))) - 10;
  if (!single) frame[5] = Math.min(frame.readUInt8(5), exponent << 3);
  return frame;
}
