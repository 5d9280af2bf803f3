/** A cache that starts afresh when it is full, which costs nothing on a hit. The limit is above any honest use. */
export class BoundedMap<Key, Value> extends Map<Key, Value> {
  constructor(private readonly limit: number) {
    super();
  }

  override set(key: Key, value: Value): this {
    if (this.size >= this.limit) this.clear();
    return super.set(key, value);
  }
}
