export interface Link<Item> {
  readonly item: Item;
  before: Link<Item> | undefined;
  after: Link<Item> | undefined;
  inChain: boolean;
}

export const linkOf = <Item>(item: Item): Link<Item> => ({ item, before: undefined, after: undefined, inChain: false });

/**
 * Items in the order of their adding, any of which can be removed at once. A `Set` would do that too, but one whose
 * members keep changing leaves a trail of old tables in V8, which keeps past members alive until a full collection.
 */
export class Chain<Item> {
  size = 0;
  private head: Link<Item> | undefined;
  private tail: Link<Item> | undefined;

  get first(): Item | undefined {
    return this.head?.item;
  }

  add(link: Link<Item>): void {
    link.inChain = true;
    link.before = this.tail;
    if (this.tail) this.tail.after = link;
    else this.head = link;
    this.tail = link;
    this.size++;
  }

  /** False when it was not there. */
  remove(link: Link<Item>): boolean {
    if (!link.inChain) return false;
    const { before, after } = link;
    if (before) before.after = after;
    else this.head = after;
    if (after) after.before = before;
    else this.tail = before;
    link.before = link.after = undefined;
    link.inChain = false;
    this.size--;
    return true;
  }
}
