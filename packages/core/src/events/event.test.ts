import fc from 'fast-check';
import { parseEvent } from './event.ts';

const MADE = `evt_${'a'.repeat(26)}`;
const parse = (text, maxBytes = 1000) => parseEvent(text === null ? null : Buffer.from(text), maxBytes, () => MADE);

test('keeps the bytes of an event that has an id', () => {
  const text = ' {"id":"e1", "event":"a.b","data":{"id":9007199254740993,"p":10.50,"x":1e400,"s":"\\ud83d é \\/"}}\n';
  expect(parse(text)).toEqual({ ok: true, id: 'e1', tenant: 'default', event: 'a.b', body: Buffer.from(text) });
});

test.each([
  ['{"event":"a","data":1}', `{"id":"${MADE}","event":"a","data":1}`],
  ['\ufeff\r\n{ "event":"a","data":{"id":"x"}}', `\r\n{"id":"${MADE}", "event":"a","data":{"id":"x"}}`],
  ['{"event":"a","id" : null ,"data":null}', `{"event":"a","id" : "${MADE}" ,"data":null}`],
])('inserts a missing id into %j and changes nothing else', (text, expected) => {
  expect(String(parse(text).body)).toBe(expected);
});

test('takes an integer id by its digits', () => {
  expect(parse('{"data":{"id":1},"\\u0069d":9007199254740993,"event":"a"}').id).toBe('9007199254740993');
});

test.each([
  [null, 'no value'],
  ['', 'not JSON'],
  ['[]', 'must be a JSON object'],
  ['null', 'must be a JSON object'],
  [Buffer.from([0x7b, 0xff, 0x7d]), 'not UTF-8'],
  ['{"data":1}', '"event" is required'],
  ['{"event":"a"}', '"data" is required'],
  ['{"event":7,"data":1}', '"event" must be a string'],
  ['{"event":"a\\nb","data":1}', '"event" must be text'],
  ['{"event":"a","tenant":"","data":1}', '"tenant" must not be empty'],
  [`{"event":"${'x'.repeat(256)}","data":1}`, 'at most 255'],
  ['{"event":"a","id":1.5,"data":1}', '"id" must be an integer'],
  ['{"event":"a","id":1e3,"data":1}', '"id" must be an integer'],
  ['{"event":"a","id":"a b","data":1}', '"id" must be'],
  ['{"event":"a","id":"é","data":1}', '"id" must be'],
])('refuses %j', (text, reason) => {
  expect(parse(text)).toMatchObject({ ok: false, reason: expect.stringContaining(reason) });
});

test('counts a type in characters and the size in bytes', () => {
  const text = `{"event":"${'🌍'.repeat(255)}","data":"ሰላም"}`;
  const size = Buffer.byteLength(text);
  expect(parse(text, size).ok).toBe(true);
  expect(parse(text, size - 1)).toMatchObject({ ok: false, tooLarge: true });
});

test('an event of the largest size still passes after its id was inserted', () => {
  const text = '{"event":"a","data":"0123456789"}';
  const { body } = parse(text, text.length);
  expect(parse(body, text.length)).toMatchObject({ ok: true, id: MADE, body });
});

test('an invalid event keeps the names that are sound', () => {
  expect(parse('{"id":"e1","tenant":"acme","event":5,"data":1}').names).toEqual({ id: 'e1', tenant: 'acme' });
});

test('takes data of any depth', () => {
  expect(parse(`{"event":"a","data":${'['.repeat(200_000)}${']'.repeat(200_000)},"id":5}`, 2 ** 20).id).toBe('5');
});

test('never throws, whatever the bytes', () => {
  const bytes = fc.oneof(fc.uint8Array(), fc.json());
  fc.assert(
    fc.property(bytes, (value) => typeof parse(value).ok === 'boolean'),
    { seed: 1 },
  );
});
