import avro from 'avsc';
import type { Schema } from '../schema.ts';

/** Keeps a type's annotation, which avsc would otherwise drop. */
export class Annotated extends avro.types.LogicalType {
  readonly logicalType: string;
  readonly scale: number;

  constructor(schema: avro.Schema, options: unknown) {
    super(schema, options);
    const { logicalType, scale = 0 } = schema as { logicalType: string; scale?: number };
    this.logicalType = logicalType;
    this.scale = Number(scale);
  }
}

/** Checks the schema and resolves its names. `logicalTypes` are those to keep; any other is its plain type. */
export function parseAvro({ text, references }: Schema, logicalTypes: readonly string[]): avro.Type {
  const registry = {};
  const parse = (json: string) =>
    // Defaults play no part in reading with the writer's schema, and registries accept some that avsc refuses.
    avro.Type.forSchema(
      JSON.parse(json, (key, value) => (key === 'default' ? undefined : value)),
      {
        registry,
        wrapUnions: true,
        omitRecordMethods: true,
        logicalTypes: Object.fromEntries(logicalTypes.map((name) => [name, Annotated])),
      },
    );
  for (const reference of references) parse(reference.text);
  return parse(text);
}
