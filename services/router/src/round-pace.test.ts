import { RoundPace } from './round-pace.ts';

/** The waits of rounds that take what has arrived at a steady rate, each as soon as it may, for ten seconds. */
function waitsAt(perSecond, pace = new RoundPace(), from = 0) {
  const waits = [];
  for (let now = from; now < from + 10_000; ) {
    waits.push(pace.waitMs(now));
    const stepMs = Math.max(1, waits.at(-1));
    now += stepMs;
    pace.began((perSecond * stepMs) / 1000, now);
  }
  return waits;
}

test('a light load never waits', () => {
  expect(new Set(waitsAt(900))).toEqual(new Set([0]));
});

test('the wait grows with the rate, up to a limit', () => {
  expect(waitsAt(5500).at(-1)).toBe(5);
  expect(Math.max(...waitsAt(500_000))).toBe(20);
});

test('waiting does not keep itself going once the load is light again', () => {
  const pace = new RoundPace();
  waitsAt(50_000, pace);
  expect(waitsAt(500, pace, 10_020).at(-1)).toBe(0);
});

test('a clock that is set back makes no long wait', () => {
  const pace = new RoundPace();
  pace.began(100_000, 3_600_000);
  expect(pace.waitMs(0)).toBe(0);
});
