import fc from 'fast-check';
import { assign } from './assign.ts';

const COUNTS = { a: 6, b: 1, constructor: 8 };
const member = (id: string, topics: string[], owned = {}) => ({
  id,
  counts: Object.fromEntries(topics.map((topic) => [topic, COUNTS[topic]])),
  owned,
});
const upTo = (count: number) => Array.from({ length: count }, (_, index) => index);
const topicLists = fc.array(fc.subarray(Object.keys(COUNTS)), { minLength: 1, maxLength: 5 });
const claims = fc.dictionary(fc.constantFrom('a', 'b', 'gone'), fc.array(fc.nat(9)));

test('gives each partition to one member that names its topic, evenly, whatever they claim', () => {
  fc.assert(
    fc.property(topicLists, fc.array(claims), fc.boolean(), (lists, owned, copartitioned) => {
      const members = lists.map((topics, index) => member(`m${index}`, topics, owned[index]));
      const shares = assign(members, copartitioned);
      for (const topic of new Set(lists.flat())) {
        const hands = members.filter((_, n) => lists[n].includes(topic)).map(({ id }) => shares.get(id)[topic] ?? []);
        expect(hands.flat().sort()).toEqual(upTo(COUNTS[topic]));
        const sizes = hands.map((hand) => hand.length);
        if (!copartitioned) expect(Math.max(...sizes) - Math.min(...sizes)).toBeLessThan(2);
      }
      for (const [n, { id }] of members.entries()) {
        expect(lists[n]).toEqual(expect.arrayContaining(Object.keys(shares.get(id))));
      }
    }),
    { seed: 1 },
  );
});

test('a join moves partitions only to the newcomer, and a leave only those of the leaver', () => {
  const topics = Object.keys(COUNTS);
  fc.assert(
    fc.property(fc.array(fc.option(fc.nat())), fc.boolean(), (steps, copartitioned) => {
      let shares = assign([member('first', topics)], copartitioned);
      for (const [step, leaver] of steps.entries()) {
        const stay = [...shares].map(([id, owned]) => member(id, topics, owned));
        const joins = leaver === null || stay.length === 1;
        if (!joins) stay.splice(leaver % stay.length, 1);
        shares = assign(joins ? [member(`m${step}`, topics), ...stay] : stay, copartitioned);
        for (const { id, owned } of stay) {
          for (const topic of topics) {
            const [more, fewer] = joins ? [owned, shares.get(id)] : [shares.get(id), owned];
            expect(more[topic]).toEqual(expect.arrayContaining(fewer[topic]));
          }
        }
      }
    }),
    { seed: 1 },
  );
});

test('keeps a number together across topics, with the members that name them all', () => {
  const both = ['a', 'constructor'];
  const shares = assign([member('x', both), member('y', both), member('z', ['a'])], true);
  for (const id of ['x', 'y']) {
    expect(shares.get(id).constructor).toHaveLength(4);
    expect(shares.get(id).a).toEqual(shares.get(id).constructor.filter((partition) => partition < 6));
  }
  expect(shares.get('z')).toEqual({});
});

test('shares out topics of one partition too', () => {
  const counts = { a: 1, b: 1, c: 1 };
  const shares = assign(
    ['x', 'y', 'z'].map((id) => ({ id, counts, owned: {} })),
    false,
  );
  expect([...shares.values()].map((share) => Object.values(share).flat().length)).toEqual([1, 1, 1]);
});

test('uses the largest count that any member sees', () => {
  const shares = assign(
    [0, 4].map((count) => ({ id: `sees ${count}`, counts: { a: count }, owned: {} })),
    false,
  );
  expect([...shares.values()].flatMap(({ a }) => a).sort()).toEqual(upTo(4));
});
