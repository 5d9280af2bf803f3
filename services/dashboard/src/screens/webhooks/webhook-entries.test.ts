import { changesBetween, entriesOf, settingsFrom } from './webhook-entries.ts';

test('types and headers are read as people paste them', () => {
  const entries = { url: 'u', events: 'order paid,, sms.* \r\n', headers: 'X-Time:  10:30\r\n\r\nX-Empty:' };
  expect(settingsFrom(entries)).toMatchObject({
    events: ['order paid', 'sms.*'],
    headers: { 'X-Time': '10:30', 'X-Empty': '' },
  });
  expect(settingsFrom({ url: 'u' })).toMatchObject({ events: ['*'], headers: {}, rateLimit: null });
});

test('a header line without a name is refused by its number, since it may be a secret', () => {
  expect(() => settingsFrom({ headers: 'A: 1\nBearer abc' })).toThrow('Header 2 must be a name, a colon and a value.');
});

test('a save sends only what was edited, so a type with a comma in it survives', () => {
  const initial = entriesOf({ url: 'u', events: ['a,b'], headers: { A: '***' }, maxConcurrency: 4, rateLimit: 5 });
  const edited = { ...initial, description: 'new', rateLimit: undefined };
  expect(changesBetween(settingsFrom(initial), settingsFrom(edited))).toEqual({ description: 'new', rateLimit: null });
});
