import { crc32c } from '@node-rs/crc32';
import { committedBatches } from './committed-batches.ts';
import { contentSize, encodeBatch } from './record-batch.ts';

/** A batch as a broker stores it. */
function stored(offset: number, texts: string[], { producer = -1, attributes = 0, span = texts.length } = {}) {
  const records = texts.map((text) => ({ value: Buffer.from(text) }));
  const batch = encodeBatch(
    records.map((record) => ({ record, size: contentSize(record) })),
    0,
  );
  batch.writeBigInt64BE(BigInt(offset), 0);
  batch.writeInt16BE(attributes | (producer < 0 ? 0 : 16), 21);
  batch.writeInt32BE(span - 1, 23);
  batch.writeBigInt64BE(BigInt(producer), 43);
  batch.writeUInt32BE(crc32c(batch.subarray(21)), 17);
  return batch;
}
const marker = (offset: number, producer: number) => stored(offset, ['end'], { producer, attributes: 32 });

const open = (batches: Buffer[], from = 0, aborted = []) =>
  committedBatches({ topic: 't', partition: 3, errorCode: 0, end: 99, aborted, data: Buffer.concat(batches) }, from);
const summary = ({ records, next }) => ({ texts: records.map(({ value }) => String(value)), next });
const read = (...given) => [...open(...given)].map(summary);

test('starts inside a batch', () => {
  expect(read([stored(5, ['a', 'b', 'c'])], 6)).toEqual([{ texts: ['b', 'c'], next: 8 }]);
});

test('passes the records that compaction took from the end of a batch, and a batch that it emptied', () => {
  expect(read([stored(0, ['a'], { span: 4 })])).toEqual([{ texts: ['a'], next: 4 }]);
  expect(read([stored(4, [], { span: 3, attributes: 4 })], 4)).toEqual([{ texts: [], next: 7 }]);
});

test('hides aborted transactions that overlap, in whatever order the broker lists them', () => {
  const batches = [
    stored(0, ['long, aborted'], { producer: 1 }),
    stored(1, ['short, aborted'], { producer: 2 }),
    stored(2, ['plain']),
    marker(3, 2),
    stored(4, ['committed'], { producer: 2 }),
    stored(5, ['long, aborted'], { producer: 1 }),
    marker(6, 1),
    marker(7, 2),
  ];
  const aborted = [
    { producerId: 2n, firstOffset: 1 },
    { producerId: 1n, firstOffset: 0 },
  ];
  for (const listed of [aborted, aborted.toReversed()]) {
    expect(read(batches, 0, listed)).toEqual([{ texts: ['plain', 'committed'], next: 8 }]);
  }
});

test('moves on through a fetch that holds only aborted records', () => {
  const aborted = [{ producerId: 1n, firstOffset: 0 }];
  expect(read([stored(50, ['a', 'b'], { producer: 1 })], 50, aborted)).toEqual([{ texts: [], next: 52 }]);
});

test('cuts a large batch into pieces of about a megabyte', () => {
  const pieces = read([stored(0, Array(5).fill('x'.repeat(600_000)))]);
  expect(pieces.map(({ texts, next }) => [texts.length, next])).toEqual([
    [2, 2],
    [2, 4],
    [1, 5],
  ]);
});

test('gives what comes before a batch that it cannot decode, and never what comes after', () => {
  const batches = open([stored(0, ['a']), stored(1, ['not gzip'], { attributes: 1 }), stored(2, ['c'])]);
  expect(summary(batches.next().value)).toEqual({ texts: ['a'], next: 1 });
  expect(() => batches.next()).toThrow('cannot read the batch at offset 1 of t, partition 3');
});
