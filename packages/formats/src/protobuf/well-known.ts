import type { Long } from 'protobufjs';
import { bigIntOf, decimalJson, scaled } from '../json/numbers.ts';
import { fewestDigits, timestampJson } from '../json/times.ts';

/** A message as protobufjs decodes it. A field that was not sent is no property of its own, and inherits its default. */
export type Message = Record<string, unknown>;

const nanosecondsOf = ({ seconds, nanos }: Message) =>
  bigIntOf(seconds as Long) * 1_000_000_000n + BigInt(nanos as number);
const padded = (value: unknown, length = 2) => String(value).padStart(length, '0');

/** Messages that stand for one string. */
export const AS_STRING: Record<string, (message: Message) => string> = {
  '.google.protobuf.Timestamp': (message) => timestampJson(...fewestDigits(nanosecondsOf(message))),
  '.google.protobuf.Duration': (message) => {
    const [ticks, digits] = fewestDigits(nanosecondsOf(message));
    return `"${scaled(ticks, digits)}s"`;
  },
  '.google.protobuf.FieldMask': ({ paths }) => JSON.stringify((paths as string[]).join()),
  '.google.type.Date': ({ year, month, day }) => `"${padded(year, 4)}-${padded(month)}-${padded(day)}"`,
  '.google.type.TimeOfDay': ({ hours, minutes, seconds, nanos }) =>
    `"${padded(hours)}:${padded(minutes)}:${padded(seconds)}${nanos ? `.${padded(nanos, 9)}` : ''}"`,
  '.confluent.type.Decimal': ({ value, scale }) => decimalJson(Buffer.from(value as Uint8Array), scale as number),
};

/** Messages that stand for their only field. */
export const UNWRAPPED =
  /^\.google\.(protobuf\.(Struct|(Double|Float|U?Int(32|64)|Bool|String|Bytes|List)Value)|type\.Decimal)$/;

/** It stands for whichever of its fields is set. */
export const ANY_VALUE = '.google.protobuf.Value';
export const NULL_VALUE = '.google.protobuf.NullValue';
