import { type Clock, messageOf } from '@hookline/core';
import { type Frame, frameOf, isFramed } from './framing.ts';
import { type RegistrySettings, registryClient } from './registry/client.ts';
import { cachedRenderers, type Found } from './registry/renderers.ts';

/** JSON text, or the reason why these bytes will never be any. */
export type Decoded = Buffer | string;

/**
 * Decodes a record's value or key, given its schema header and its time. Bytes that name no schema are passed on as
 * they are. It waits only for a schema that it has not seen, and rejects while the registry cannot say.
 */
export type Decoder = (bytes: Buffer, header: Buffer | undefined, writtenAt: number) => Decoded | Promise<Decoded>;

export function createDecoder(options: { registry?: RegistrySettings; clock: Clock; maxBytes: number }): Decoder {
  const { registry, clock, maxBytes } = options;
  const rendererOf = registry && cachedRenderers(registryClient(registry), clock, maxBytes);

  return (bytes, header, writtenAt) => {
    if (!isFramed(bytes, header)) return bytes;
    const frame = frameOf(bytes, header);
    if (frame === undefined || (typeof frame.schema === 'number' && frame.schema < 0)) {
      return "is neither JSON nor in Schema Registry's wire format";
    }
    if (rendererOf === undefined) return `names schema ${frame.schema}, but HOOKLINE_SCHEMA_REGISTRY_URL is not set`;
    const found = rendererOf(frame.schema, writtenAt);
    return typeof found === 'object' ? found.then((late) => render(late, frame)) : render(found, frame);
  };
}

function render(found: Found, { schema, payload, indexes }: Frame): Decoded {
  if (typeof found === 'string') return `names schema ${schema}, which ${found}`;
  try {
    return found(payload, indexes);
  } catch (error) {
    return `cannot be decoded with schema ${schema}: ${messageOf(error)}`;
  }
}
