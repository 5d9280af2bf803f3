import { seededRandom } from '@hookline/testkit/fake-clock';

export type Dice = ReturnType<typeof diceOf>;

/** Every choice in a simulation comes from here, so that its seed replays it. */
export function diceOf(seed: number) {
  const random = seededRandom(seed);
  const between = (least: number, most: number) => least + Math.floor(random() * (most - least + 1));
  return {
    random,
    between,
    chance: (probability: number) => random() < probability,
    pick: <T>(choices: readonly T[]) => choices[between(0, choices.length - 1)],
  };
}
