import fc from 'fast-check';
import { Chain, linkOf } from './chain.ts';

test('behaves as a Set does', () => {
  const steps = fc.array(fc.tuple(fc.boolean(), fc.nat(5)), { size: 'large' });
  fc.assert(
    fc.property(steps, (all) => {
      const [chain, set] = [new Chain(), new Set()];
      const links = [0, 1, 2, 3, 4, 5].map(linkOf);
      for (const [adds, item] of all) {
        if (!adds || set.has(item)) expect(chain.remove(links[item])).toBe(set.delete(item));
        if (adds) chain.add(links[item]);
        if (adds) set.add(item);
        expect([chain.size, chain.first]).toEqual([set.size, [...set][0]]);
      }
    }),
    { seed: 1, numRuns: 30 },
  );
});
