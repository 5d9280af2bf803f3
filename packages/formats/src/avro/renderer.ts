import type avro from 'avsc';
import { Input } from '../input.ts';
import { DEEPEST_NESTING, withMember } from '../json/members.ts';
import type { Renderer, Schema } from '../schema.ts';
import { LOGICAL, PRIMITIVES, type Read } from './scalars.ts';
import { Annotated, parseAvro } from './types.ts';

/**
 * Writes JSON straight from the bytes, and a union as its value alone. avsc's own decoder is not used: it believes an
 * array's count, so five bad bytes can take all of the process's memory, again at every restart.
 */
export function avroRenderer(schema: Schema, maxBytes: number): Renderer {
  const records = new Map<avro.Type, Read>();

  function readerOf(type: avro.Type): Read {
    if (type instanceof Annotated) {
      const read = LOGICAL[type.logicalType]?.[type.underlyingType.typeName];
      return read ? (input) => read(input, type) : readerOf(type.underlyingType);
    }
    switch (type.typeName) {
      case 'record':
      case 'error':
        return records.get(type) ?? recordReader(type as avro.types.RecordType);
      case 'union:wrapped': {
        const branches = (type as avro.types.WrappedUnionType).types.map(readerOf);
        return (input) => chosen(branches, input, 'a union')(input);
      }
      case 'enum': {
        const symbols = (type as avro.types.EnumType).symbols.map((symbol) => JSON.stringify(symbol));
        return (input) => chosen(symbols, input, `the enum ${type.name}`);
      }
      case 'fixed':
        return (input) => `"${input.text('base64', (type as avro.types.FixedType).size)}"`;
      case 'array': {
        const element = readerOf((type as avro.types.ArrayType).itemsType);
        return (input) => `[${blocks(input, element)}]`;
      }
      case 'map': {
        const value = readerOf((type as avro.types.MapType).valuesType as avro.Type);
        const member: Read = (input) => `${JSON.stringify(input.text('utf8'))}:${value(input)}`;
        return (input) => `{${blocks(input, member)}}`;
      }
      default:
        return PRIMITIVES[type.typeName] as Read;
    }
  }

  /** Known before its fields are, since they may refer to it. */
  function recordReader(type: avro.types.RecordType): Read {
    const read: Read = (input) => {
      if (++input.depth > DEEPEST_NESTING) throw new Error(`records are nested more than ${DEEPEST_NESTING} deep`);
      let members = '';
      for (const field of fields) members = withMember(members, field.key + field.read(input), maxBytes);
      input.depth--;
      return `{${members}}`;
    };
    records.set(type, read);
    const fields = type.fields.map((field) => ({ key: `${JSON.stringify(field.name)}:`, read: readerOf(field.type) }));
    return read;
  }

  /** A negative count is followed by the block's size in bytes. */
  function blocks(input: Input, read: Read): string {
    let members = '';
    for (let count = input.sint32(); count !== 0; count = input.sint32()) {
      if (count < 0) input.skip();
      for (let left = Math.abs(count); left > 0; left--) members = withMember(members, read(input), maxBytes);
    }
    return members;
  }

  const type = parseAvro(schema, Object.keys(LOGICAL));
  // Confluent's serializers write a value of the schema "bytes" as it is, without Avro's length.
  if (type.typeName === 'bytes') return (payload) => Buffer.from(`"${payload.toString('base64')}"`);
  const read = readerOf(type);
  return (payload) => {
    const input = new Input(payload);
    const json = read(input);
    if (input.pos < input.len) throw new Error(`${input.len - input.pos} bytes are left over`);
    return Buffer.from(json);
  };
}

function chosen<Choice>(choices: readonly Choice[], input: Input, of: string): Choice {
  const index = input.sint32();
  const choice = choices[index];
  if (choice === undefined) throw new Error(`${of} has no choice number ${index}`);
  return choice;
}
