import protobuf, { type Long } from 'protobufjs';
import { Input } from '../input.ts';
import { withMember } from '../json/members.ts';
import { bigIntOf, doubleJson, floatJson, longJson } from '../json/numbers.ts';
import type { Renderer, Schema } from '../schema.ts';
import { messageAt, parseProtobuf } from './types.ts';
import { ANY_VALUE, AS_STRING, type Message, NULL_VALUE, UNWRAPPED } from './well-known.ts';

/** Gives a decoded value's JSON text. */
type Write = (value: never) => string;
const write = (writer: Write, value: unknown) => writer(value as never);

/** In a map, a 64-bit value that was not sent is a plain 0. */
const writeLong = (value: Long | 0) => (value === 0 ? '"0"' : longJson(value));

const SCALARS: Record<string, Write> = {
  double: doubleJson,
  float: floatJson,
  string: (text: string) => JSON.stringify(text),
  bytes: (bytes: Uint8Array) => `"${Buffer.from(bytes).toString('base64')}"`,
  ...Object.fromEntries(Object.keys(protobuf.types.long).map((name) => [name, writeLong])),
};

/** protobufjs keeps a 64-bit key as eight characters, one for each byte. */
function keyWriter({ keyType }: protobuf.MapField): (key: string) => string {
  if (!(keyType in protobuf.types.long)) return JSON.stringify;
  const unsigned = keyType === 'uint64' || keyType === 'fixed64';
  return (key) => `"${key === '0' ? key : bigIntOf(protobuf.util.longFromHash(key, unsigned) as Long)}"`;
}

/**
 * Fields keep the names that the schema gives them. One that can tell "not set" from its default is left out when it is
 * not set; any other is always written, so that an amount of 0 does not go missing.
 */
export function protobufRenderer(schema: Schema, maxBytes: number): Renderer {
  const top = parseProtobuf(schema);
  const writers = new Map<protobuf.Type, Write>();

  function joined<Item>(items: readonly Item[], each: (item: Item) => string): string {
    let members = '';
    for (const item of items) members = withMember(members, each(item), maxBytes);
    return members;
  }

  function valueWriter({ type, resolvedType }: protobuf.FieldBase): Write {
    if (resolvedType === null) return SCALARS[type] ?? String;
    if (resolvedType.fullName === NULL_VALUE) return () => 'null';
    if (resolvedType instanceof protobuf.Enum) return (id: number) => JSON.stringify(resolvedType.valuesById[id] ?? id);
    // Looked up late, since a message may hold itself.
    return (message: Message | null) => write(writerOf(resolvedType), message ?? resolvedType.create());
  }

  function fieldWriter(field: protobuf.FieldBase): Write {
    const { resolvedType: entry } = field;
    // A registry that was given descriptors spells a map as a list of entries.
    if (entry instanceof protobuf.Type && entry.getOption('map_entry')) {
      const [key, value] = [1, 2].map((id) => valueWriter(entry.fieldsById[id] as protobuf.Field)) as [Write, Write];
      const name = (json: string) => (json.startsWith('"') ? json : `"${json}"`);
      return (entries: Message[]) =>
        `{${joined(entries, (one) => `${name(write(key, one.key))}:${write(value, one.value)}`)}}`;
    }
    const value = valueWriter(field);
    if (field instanceof protobuf.MapField) {
      const key = keyWriter(field);
      return (map: Message) => `{${joined(Object.keys(map), (name) => `${key(name)}:${write(value, map[name])}`)}}`;
    }
    return field.repeated ? (list: never[]) => `[${joined(list, value)}]` : value;
  }

  function messageWriter(type: protobuf.Type): Write {
    const fields = type.fieldsArray.map((field) => ({
      name: field.name,
      key: `${JSON.stringify(field.name)}:`,
      writer: fieldWriter(field),
      always: field.repeated || field.map || !(field.hasPresence || field.resolvedType instanceof protobuf.Type),
    }));
    if (type.fullName === ANY_VALUE || UNWRAPPED.test(type.fullName)) {
      return (message: Message) => {
        const field = fields.length === 1 ? fields[0] : fields.find(({ name }) => Object.hasOwn(message, name));
        return field ? write(field.writer, message[field.name]) : 'null';
      };
    }
    return (message: Message) => {
      let members = '';
      for (const { name, key, writer, always } of fields) {
        if (always || Object.hasOwn(message, name))
          members = withMember(members, key + write(writer, message[name]), maxBytes);
      }
      return `{${members}}`;
    };
  }

  function writerOf(type: protobuf.Type): Write {
    let writer = writers.get(type);
    if (writer === undefined) {
      writer = AS_STRING[type.fullName] ?? messageWriter(type);
      writers.set(type, writer);
    }
    return writer;
  }

  return (payload, indexes) => {
    const reader = new Input(payload);
    const type = messageAt(top, indexes ? new Input(indexes) : reader);
    return Buffer.from(write(writerOf(type), type.decode(reader)));
  };
}
