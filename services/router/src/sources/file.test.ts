import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { topicNames } from '@hookline/core';
import { loadSources } from './file.ts';

const folder = mkdtempSync(join(tmpdir(), 'hookline-sources-'));
afterAll(() => rmSync(folder, { recursive: true }));
const topics = topicNames('hookline');
const orders = { topic: 'orders', event: 'order.created' };

function load(content) {
  const path = join(folder, 'sources.json');
  writeFileSync(path, typeof content === 'string' ? content : JSON.stringify(content));
  return loadSources(path, topics);
}

test('a file with a BOM, CRLF and empty lines reads like a clean one', () => {
  const source = { ...orders, tenant: { pointer: '/merchant/id' }, id: { header: 'ce_id' } };
  const text = `\ufeff${JSON.stringify([source], null, 2).replaceAll('\n', '\r\n')}\r\n\r\n`;
  expect(load(text)).toEqual([{ ...source, start: 'latest' }]);
});

test.each([
  ['Earliest', 'earliest'],
  ['2026-01-05', Date.UTC(2026, 0, 5)],
  ['2026-01-05 10:00+03:00', Date.UTC(2026, 0, 5, 7)],
])('the start %s is understood', (start, expected) => {
  expect(load([{ ...orders, start }])[0].start).toBe(expected);
});

test.each([
  ['[{"topic": "a",}]', 'the file is not JSON'],
  [orders, 'the file must be a list'],
  [[orders, 'x'], 'source 2 must be an object'],
  [[{ topic: 'orders' }], '"event" of source 1 must be a string, {"pointer"'],
  [[{ topic: 'orders', Event: 'a' }], 'source 1 has the unknown field "Event"'],
  [[{ ...orders, event: '' }], '"event" of source 1 must not be empty'],
  [[{ ...orders, topic: 'orders.*' }], '"topic" of source 1 must be one topic name'],
  [[{ ...orders, tenant: { pointer: 'merchant.id' } }], '"tenant.pointer" of source 1 must be a JSON pointer'],
  [[{ ...orders, tenant: { pointer: '/a', header: 'b' } }], '"tenant" of source 1 must be a string, {"pointer"'],
  [[{ ...orders, id: 'fixed' }], '"id" of source 1 must be {"pointer"'],
  [[{ ...orders, start: 'beginning' }], '"start" of source 1 must be "latest", "earliest", or a time'],
  [[{ ...orders, start: '2026-02-30' }], '"start" of source 1 is not a date or time that exists'],
  [[orders, orders], 'orders is listed twice'],
  [[{ ...orders, topic: 'hookline.dlq' }], "one of Hookline's own topics"],
])('%j is refused', (content, words) => {
  expect(() => load(content)).toThrow(words);
});

test('a missing file is named', () => {
  expect(() => loadSources(join(folder, 'none.json'), topics)).toThrow(/HOOKLINE_SOURCES .*none\.json.*cannot be read/);
});
