/** Files that a schema may import without a reference, since every Confluent client has them. */

const numbered = (names: string, first: number, between = ',') =>
  names
    .split(between)
    .map((name, index) => `${name} = ${index + first};`)
    .join(' ');
const message = (name: string, fields: string, more = '') => `message ${name} { ${numbered(fields, 1)} ${more} }`;
const enumeration = (name: string, values: string) => `enum ${name} { ${numbered(values, 0, ' ')} }`;
const inPackage = (name: string, body: string) => `syntax = "proto3"; package ${name}; ${body}`;

const GOOGLE_TYPES = {
  calendar_period: enumeration(
    'CalendarPeriod',
    'CALENDAR_PERIOD_UNSPECIFIED DAY WEEK FORTNIGHT MONTH QUARTER HALF YEAR',
  ),
  color: message('Color', 'float red, float green, float blue, google.protobuf.FloatValue alpha'),
  date: message('Date', 'int32 year, int32 month, int32 day'),
  datetime:
    message('TimeZone', 'string id, string version') +
    message(
      'DateTime',
      'int32 year, int32 month, int32 day, int32 hours, int32 minutes, int32 seconds, int32 nanos',
      'oneof time_offset { google.protobuf.Duration utc_offset = 8; TimeZone time_zone = 9; }',
    ),
  dayofweek: enumeration(
    'DayOfWeek',
    'DAY_OF_WEEK_UNSPECIFIED MONDAY TUESDAY WEDNESDAY THURSDAY FRIDAY SATURDAY SUNDAY',
  ),
  decimal: message('Decimal', 'string value'),
  expr: message('Expr', 'string expression, string title, string description, string location'),
  fraction: message('Fraction', 'int64 numerator, int64 denominator'),
  interval: message('Interval', 'google.protobuf.Timestamp start_time, google.protobuf.Timestamp end_time'),
  latlng: message('LatLng', 'double latitude, double longitude'),
  localized_text: message('LocalizedText', 'string text, string language_code'),
  money: message('Money', 'string currency_code, int64 units, int32 nanos'),
  month: enumeration(
    'Month',
    'MONTH_UNSPECIFIED JANUARY FEBRUARY MARCH APRIL MAY JUNE JULY AUGUST SEPTEMBER OCTOBER NOVEMBER DECEMBER',
  ),
  phone_number: `message PhoneNumber { ${message('ShortCode', 'string region_code, string number')}
    oneof kind { string e164_number = 1; ShortCode short_code = 2; } string extension = 3; }`,
  postal_address: message(
    'PostalAddress',
    `int32 revision, string region_code, string language_code, string postal_code, string sorting_code,
    string administrative_area, string locality, string sublocality, repeated string address_lines,
    repeated string recipients, string organization`,
  ),
  quaternion: message('Quaternion', 'double x, double y, double z, double w'),
  timeofday: message('TimeOfDay', 'int32 hours, int32 minutes, int32 seconds, int32 nanos'),
};

/** Options play no part in decoding, but a schema that declares its own needs something to extend. */
const OPTIONS = 'File Message Field Oneof Enum EnumValue Service Method ExtensionRange'
  .split(' ')
  .map((name) => `message ${name}Options {}`);

const DECIMAL = inPackage('confluent.type', message('Decimal', 'bytes value, uint32 precision, int32 scale'));

export const BUILT_INS = new Map([
  ...Object.entries(GOOGLE_TYPES).map(
    ([file, body]) => [`google/type/${file}.proto`, inPackage('google.type', body)] as const,
  ),
  ['google/protobuf/descriptor.proto', inPackage('google.protobuf', OPTIONS.join(' '))],
  ['confluent/type/decimal.proto', DECIMAL],
  ['confluent/types/decimal.proto', DECIMAL],
]);
