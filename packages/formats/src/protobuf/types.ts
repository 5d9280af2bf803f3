import protobuf from 'protobufjs';
import type { Schema } from '../schema.ts';
import { BUILT_INS } from './built-ins.ts';

const WELL_KNOWN = ['any', 'duration', 'empty', 'field_mask', 'struct', 'timestamp', 'wrappers'];
const AS_WRITTEN = { keepCase: true };

const messagesIn = (parent: protobuf.Namespace) => parent.nestedArray.filter((child) => child instanceof protobuf.Type);

/** The messages at the top of the schema's own file, in order, with every type that they use resolved. */
export function parseProtobuf({ text, references }: Schema): protobuf.Type[] {
  const root = new protobuf.Root();
  for (const name of WELL_KNOWN) root.addJSON(protobuf.common.get(`google/protobuf/${name}.proto`)?.nested ?? {});
  const referred = new Map(references.map(({ name, text }) => [name, text]));
  const added = new Set<string>();

  function add(file: string | undefined): void {
    if (file === undefined || added.has(file)) return;
    added.add(file);
    const { imports = [], weakImports = [] } = protobuf.parse(file, root, AS_WRITTEN);
    for (const name of [...imports, ...weakImports]) {
      if (!protobuf.common.get(name)) add(referred.get(name) ?? BUILT_INS.get(name));
    }
  }
  add(text);
  root.resolveAll();

  // Parsed alone as well, since imports may put messages of their own in its package.
  const alone = protobuf.parse(text, AS_WRITTEN);
  return messagesIn(alone.root.define(alone.package ?? [])).map(({ fullName }) => root.lookupType(fullName));
}

/** Reads the path to a record's message: a count, then an index for each level. A count of 0 means the first message. */
export function messageAt(top: readonly protobuf.Type[], reader: protobuf.Reader): protobuf.Type {
  const count = reader.sint32();
  let type = top[count === 0 ? 0 : reader.sint32()];
  for (let level = 1; level < count && type; level++) type = nestedAt(type, reader.sint32());
  if (type === undefined || count < 0) throw new Error('its message indexes name no message of the schema');
  return type;
}

/** Serializers that work from descriptors count a hidden message for each map. That is told only where it is certain. */
function nestedAt(parent: protobuf.Type, index: number): protobuf.Type | undefined {
  const nested = messagesIn(parent);
  const maps = parent.fieldsArray.filter((field) => field.map).length;
  const isLast = index - maps === nested.length - 1 || (nested.length === 1 && index > 0 && index < maps);
  return nested[index] ?? (isLast ? nested.at(-1) : undefined);
}
