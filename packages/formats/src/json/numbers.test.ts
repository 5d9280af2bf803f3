import fc from 'fast-check';
import { decimalJson, floatJson, longJson } from './numbers.ts';

const options = { seed: 1, numRuns: 500 };
const int64 = fc.bigInt({ min: -(2n ** 63n), max: 2n ** 63n - 1n });

test('a 64-bit integer keeps its digits, whatever its size', () => {
  fc.assert(
    fc.property(int64, fc.bigInt({ min: 0n, max: 63n }), (whole, shift) => {
      const value = whole >> shift;
      const long = { low: Number(BigInt.asIntN(32, value)), high: Number(value >> 32n), unsigned: false };
      expect(longJson(long)).toBe(`"${value}"`);
    }),
    options,
  );
});

test('a decimal keeps its digits and its scale', () => {
  fc.assert(
    fc.property(int64, fc.nat(30), (value, scale) => {
      const bytes = Buffer.alloc(8);
      bytes.writeBigInt64BE(value);
      const [whole, fraction = ''] = JSON.parse(decimalJson(bytes, scale)).split('.');
      expect([BigInt(whole + fraction), fraction.length]).toEqual([value, scale]);
    }),
    options,
  );
  expect(decimalJson(Buffer.from([12]), -2)).toBe('"1200"');
  expect(() => decimalJson(Buffer.from([1]), 2 ** 31 - 1)).toThrow('scale');
});

test('a float reads back as itself', () => {
  fc.assert(
    fc.property(fc.float({ noNaN: true }), (value) => Math.fround(Number(JSON.parse(floatJson(value)))) === value),
    options,
  );
});
