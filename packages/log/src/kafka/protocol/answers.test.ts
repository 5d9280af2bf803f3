import fc from 'fast-check';
import { wholeAnswers } from './answers.ts';

function framed(size, fill) {
  const answer = Buffer.alloc(4 + size, String(fill));
  answer.writeUInt32BE(size);
  return answer;
}

/** Plays the socket, which fills at most the buffer that it is given. */
function read(stream, cuts) {
  const [answers, faults] = [[], []];
  const { buffer, callback } = wholeAnswers(
    (answer) => answers.push(answer),
    (error) => faults.push(error.message),
  );
  for (let at = 0, turn = 0; at < stream.length && faults.length === 0; turn++) {
    const into = buffer();
    expect(into.length).toBeGreaterThan(0);
    const bytes = stream.copy(into, 0, at, Math.min(stream.length, at + cuts[turn % cuts.length]));
    at += bytes;
    callback(bytes, into);
  }
  return { answers, faults };
}

test('answers come whole and in order, wherever the reads cut them', () => {
  const size = fc.oneof(fc.nat(20), fc.integer({ min: 16_370, max: 16_390 }), fc.nat(70_000));
  const cuts = fc.array(fc.oneof(fc.integer({ min: 1, max: 9 }), fc.integer({ min: 1, max: 40_000 })));
  fc.assert(
    fc.property(fc.array(size), cuts, (sizes, some) => {
      const sent = sizes.map(framed);
      const { answers, faults } = read(Buffer.concat(sent), [...some, 5000]);
      expect(faults).toEqual([]);
      expect(answers.map((answer, index) => answer.equals(sent[index]))).toEqual(sent.map(() => true));
    }),
    { seed: 1 },
  );
});

test.each([
  ['a TLS alert', Buffer.from('15030300020250', 'hex')],
  ['HTTP', Buffer.from('HTTP/1.1 400 Bad Request\r\n')],
])('%s is refused, not waited for', (_, stream) => {
  expect(read(stream, [100])).toEqual({ answers: [], faults: [expect.stringContaining('expects TLS')] });
});
