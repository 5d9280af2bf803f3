/** Partition numbers by topic. */
export type Share = Record<string, number[]>;

export interface Member {
  id: string;
  /** The topics that it names, each with the number of partitions that it sees. */
  counts: Record<string, number>;
  owned: Share;
}

/**
 * Spreads each topic evenly over the members that name it, and moves as few partitions as that allows, since a move
 * repeats the work in flight. With `copartitioned`, partitions of one number stay together.
 */
export function assign(members: readonly Member[], copartitioned: boolean): Map<string, Share> {
  const shares = new Map(members.map(({ id }): [string, Share] => [id, Object.create(null)]));
  const load = new Map(members.map((member) => [member, 0]));
  for (const { topics, takers } of families(members, copartitioned)) {
    const countOf = (topic: string) => Math.max(...members.map((member) => entry(member.counts, topic) ?? 0));
    takers.sort((a, b) => (load.get(a) ?? 0) - (load.get(b) ?? 0));
    const hands = takers.map((member) => ({
      member,
      held: topics.flatMap((topic) => entry(member.owned, topic) ?? []),
    }));
    spread(hands, Math.max(...topics.map(countOf)));
    for (const { member, held } of hands) {
      load.set(member, (load.get(member) ?? 0) + held.length);
      const share = shares.get(member.id) as Share;
      for (const topic of topics) share[topic] = held.filter((partition) => partition < countOf(topic));
    }
  }
  return shares;
}

/** A topic may be called `constructor`. */
const entry = <T>(table: Record<string, T>, topic: string) => (Object.hasOwn(table, topic) ? table[topic] : undefined);

/** The sets of topics that are shared out as one, each with the members that name all of it. */
function* families(members: readonly Member[], copartitioned: boolean) {
  const names = (member: Member, topic: string) => entry(member.counts, topic) !== undefined;
  let left = [...new Set(members.flatMap(({ counts }) => Object.keys(counts)))].sort();
  while (left.length > 0) {
    const lists = members.map((member) => left.filter((topic) => names(member, topic)));
    const topics = copartitioned ? lists.reduce((a, b) => (b.length > a.length ? b : a)) : left.slice(0, 1);
    yield { topics, takers: members.filter((member) => topics.every((topic) => names(member, topic))) };
    left = left.filter((topic) => !topics.includes(topic));
  }
}

/** Changes what each hand holds until each number below `count` is in one, and their sizes differ by at most 1. */
function spread(hands: { held: number[] }[], count: number): void {
  const free = new Set(Array.from({ length: count }, (_, partition) => partition));
  for (const hand of hands) hand.held = hand.held.filter((partition) => free.delete(partition));
  const least = Math.floor(count / hands.length);
  const quota = (rank: number) => least + Number(rank < count % hands.length);
  // The odd ones go to hands that have one already, and then in the order given.
  hands.sort((a, b) => Number(b.held.length > least) - Number(a.held.length > least));
  const spare = [...free, ...hands.flatMap(({ held }, rank) => held.splice(quota(rank)))];
  for (const [rank, { held }] of hands.entries()) held.push(...spare.splice(0, quota(rank) - held.length));
}
