import type avro from 'avsc';
import { withDashes } from '../framing.ts';
import type { Input } from '../input.ts';
import { bigIntOf, decimalJson, doubleJson, floatJson, longJson } from '../json/numbers.ts';
import { type Digits, dateJson, timeOfDayJson, timestampJson } from '../json/times.ts';
import type { Annotated } from './types.ts';

/** Reads one value, and gives its JSON text. */
export type Read = (input: Input) => string;

export const PRIMITIVES: Record<string, Read> = {
  null: () => 'null',
  boolean: (input) => `${input.bool()}`,
  int: (input) => `${input.sint32()}`,
  long: (input) => longJson(input.sint64()),
  float: (input) => floatJson(input.float()),
  double: (input) => doubleJson(input.double()),
  string: (input) => JSON.stringify(input.text('utf8')),
  bytes: (input) => `"${input.text('base64')}"`,
};

const timestamp = (digits: Digits, zone: 'Z' | '') => ({
  long: (input: Input) => timestampJson(bigIntOf(input.sint64()), digits, zone),
});

const decimal = (input: Input, { underlyingType, scale }: Annotated) =>
  decimalJson(input.slice((underlyingType as Partial<avro.types.FixedType>).size), scale);

/** By the name of the logical type, then of the type that it annotates. */
export const LOGICAL: Record<string, Record<string, (input: Input, type: Annotated) => string>> = {
  decimal: { bytes: decimal, fixed: decimal },
  date: { int: (input) => dateJson(input.sint32()) },
  'time-millis': { int: (input) => timeOfDayJson(BigInt(input.sint32()), 3) },
  'time-micros': { long: (input) => timeOfDayJson(bigIntOf(input.sint64()), 6) },
  'timestamp-millis': timestamp(3, 'Z'),
  'timestamp-micros': timestamp(6, 'Z'),
  'timestamp-nanos': timestamp(9, 'Z'),
  'local-timestamp-millis': timestamp(3, ''),
  'local-timestamp-micros': timestamp(6, ''),
  'local-timestamp-nanos': timestamp(9, ''),
  uuid: {
    fixed: (input, type) => `"${withDashes(input.text('hex', (type.underlyingType as avro.types.FixedType).size))}"`,
  },
};
