const STATUS = {
  /** No such thing, or it was deleted. */
  NOT_FOUND: 404,
  /** The id belongs, or once belonged, to another webhook. */
  ID_TAKEN: 409,
  /** Other webhooks name their tenant, so this one must. */
  TENANT_REQUIRED: 400,
  INVALID: 400,
  LIMIT_REACHED: 409,
} as const;

export type RefusalCode = keyof typeof STATUS;

/** The request itself is at fault, and asking again will not help. Any other error of a write is the log's. */
export class Refusal extends Error {
  /** The HTTP status that says the same. */
  readonly status: (typeof STATUS)[RefusalCode];

  constructor(
    readonly code: RefusalCode,
    message: string,
    readonly field?: string,
    /** In an import, the position of the webhook at fault, from 0. */
    readonly index?: number,
  ) {
    super(message);
    this.name = 'Refusal';
    this.status = STATUS[code];
  }
}

export function found<Thing>(thing: Thing | undefined, what: string, id: string): Thing {
  if (thing === undefined) throw new Refusal('NOT_FOUND', `there is no ${what} ${id}`);
  return thing;
}
