/** A registered schema, with all that it refers to. */
export interface Schema {
  type: string;
  text: string;
  /** Direct and indirect, each once, and each after those that it refers to itself. */
  references: { name: string; text: string }[];
}

/** Gives a payload's JSON. `indexes` are those of a Protobuf message, when a header held them. Throws for bad bytes. */
export type Renderer = (payload: Buffer, indexes: Buffer | undefined) => Buffer;
