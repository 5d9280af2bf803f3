/**
 * The stored tables. All are append-only, and what was inserted twice collapses in a merge or under `FINAL`.
 *
 * A delivery or an event lives at a *position*: its `created_at`, its event's `key` and, for a delivery, its webhook's
 * `tag`. An event that is published again brings the same key at a later time. `RepeatFinder` then copies those rows to
 * the first position and marks the later one as `moved`, so that a reader need never look outside its range of time.
 */

const TIME = "DateTime64(3, 'UTC')";
const SORTED_TIME = `${TIME} CODEC(Delta, ZSTD(1))`;
const ZSTD = 'CODEC(ZSTD(1))';
const RANDOM = 'CODEC(NONE)';

/** Of two facts at one instant the higher status wins, so `retrying` loses. These numbers are stored. */
export const STATUS_NUMBERS = {
  pending: 0,
  retrying: 1,
  undelivered: 2,
  gone: 3,
  cancelled: 4,
  delivered: 5,
  moved: 6,
} as const;
export const CODE_NUMBERS = {
  '': 0,
  WEBHOOK_REJECTED: 1,
  WEBHOOK_TIMEOUT: 2,
  WEBHOOK_UNREACHABLE: 3,
  WEBHOOK_EXHAUSTED: 4,
  WEBHOOK_DISABLED: 5,
} as const;

const enumOf = (numbers: object) =>
  `Enum8(${Object.entries(numbers)
    .map(([name, number]) => `'${name}' = ${number}`)
    .join(', ')})`;
const STATUS = enumOf(STATUS_NUMBERS);
const CODE = enumOf(CODE_NUMBERS);

/** The recorder commits after an insert, and the facts may then leave the log, so a part must be on the disk. */
const DURABLE = 'fsync_after_insert = 1, fsync_part_directory = 1, min_rows_to_fsync_after_merge = 1';

/** Small granules and blocks keep a lookup small. Merges that take many parts at once rewrite each row less often. */
const settings = (granuleRows: number, partsToAMerge: number) => `SETTINGS index_granularity = ${granuleRows},
  index_granularity_bytes = 1048576, max_compress_block_size = 131072, min_bytes_for_wide_part = 67108864,
  merge_selector_base = ${partsToAMerge}, max_parts_to_merge_at_once = 48, merge_max_block_size_bytes = 4194304,
  max_bytes_to_merge_at_max_space_in_pool = 2147483648, materialize_ttl_recalculate_only = 1, ${DURABLE}`;

/** The store's own notes, such as its version. The latest of a name holds. */
export const NOTES = `CREATE TABLE IF NOT EXISTS hookline_notes (
  name String,
  value Int64,
  noted_at DateTime64(6, 'UTC') DEFAULT now64(6)
) ENGINE = MergeTree ORDER BY name SETTINGS ${DURABLE}`;

/** One row for each event. `published_at` is the latest publication, from which the body's retention counts. */
const EVENT_LOG = `CREATE TABLE IF NOT EXISTS event_log (
  created_at ${SORTED_TIME},
  key FixedString(12) ${RANDOM},
  published_at ${SORTED_TIME},
  id String ${ZSTD},
  tenant LowCardinality(String),
  event LowCardinality(String),
  state Enum8('invalid' = 0, 'unmatched' = 1, 'routed' = 2),
  invalid_reason String ${ZSTD},
  origin_topic LowCardinality(String),
  origin_partition UInt32,
  origin_offset Int64,
  bytes UInt32 CODEC(T64, LZ4),
  body String ${ZSTD},
  moved UInt8,
  version UInt64 MATERIALIZED bitShiftLeft(toUInt64(moved * 4 + toInt8(state)), 48) + toUInt64(toUnixTimestamp64Milli(published_at)) CODEC(Delta, ZSTD(1))
) ENGINE = ReplacingMergeTree(version) PARTITION BY toDate(created_at) ORDER BY (created_at, key)
${settings(1024, 32)}`;

/**
 * One row for each fact about a delivery, by webhook. `exchange` is the attempt's headers and answer as JSON.
 * The fact with the greatest `rank` decides the status: moved, else delivered, else the latest, else pending.
 */
const DELIVERY_LOG = `CREATE TABLE IF NOT EXISTS delivery_log (
  created_at ${SORTED_TIME},
  key FixedString(12) ${RANDOM},
  tag FixedString(6),
  tenant String,
  webhook_id String,
  event_id String ${ZSTD},
  event String ${ZSTD},
  at ${SORTED_TIME},
  status ${STATUS},
  code ${CODE},
  reason String,
  next_attempt_at ${TIME},
  replay_id String,
  attempt_id String ${ZSTD},
  attempt_number UInt16,
  attempt_at ${SORTED_TIME},
  duration_ms UInt32 CODEC(T64, LZ4),
  attempt_code ${CODE},
  attempt_reason String,
  response_status UInt16,
  url String,
  data_only UInt8,
  exchange String ${ZSTD},
  moved UInt8,
  rank UInt64 ALIAS multiIf(
    moved = 1, bitShiftLeft(toUInt64(2), 56) + ${STATUS_NUMBERS.moved * 16},
    status = 'pending', toUInt64(0),
    bitShiftLeft(toUInt64(status = 'delivered'), 56) + toUInt64(toUnixTimestamp64Milli(at) * 256 + toInt8(status) * 16 + toInt8(code))),
  INDEX by_replay replay_id TYPE set(64) GRANULARITY 16,
  INDEX by_attempt_time attempt_at TYPE minmax GRANULARITY 16
) ENGINE = ReplacingMergeTree(moved) PARTITION BY toDate(created_at)
PRIMARY KEY (tag, created_at) ORDER BY (tag, created_at, key, at, status, attempt_id)
${settings(512, 10)}`;

/** One narrow row for each delivery, by time: `delivery_log` folded by functions that a repeat does not change. */
const DELIVERY_STATES = `CREATE TABLE IF NOT EXISTS delivery_states (
  created_at ${SORTED_TIME},
  key FixedString(12) ${RANDOM},
  tag FixedString(6),
  tenant SimpleAggregateFunction(any, LowCardinality(String)),
  webhook_id SimpleAggregateFunction(any, LowCardinality(String)),
  event_id SimpleAggregateFunction(any, String) ${ZSTD},
  event SimpleAggregateFunction(any, LowCardinality(String)),
  at SimpleAggregateFunction(max, ${TIME}) CODEC(Delta, ZSTD(1)),
  rank SimpleAggregateFunction(max, UInt64) CODEC(Delta, LZ4),
  last_attempt SimpleAggregateFunction(max, UInt64) CODEC(Delta, LZ4),
  first_attempt_at SimpleAggregateFunction(min, Nullable(${TIME})) CODEC(Delta, LZ4),
  delivered_at SimpleAggregateFunction(min, Nullable(${TIME})) CODEC(Delta, LZ4),
  attempts SimpleAggregateFunction(groupUniqArrayArray, Array(UInt32)),
  status ${STATUS} ALIAS CAST(toInt8(bitAnd(bitShiftRight(rank, 4), 15)) AS ${STATUS}),
  code ${CODE} ALIAS CAST(toInt8(bitAnd(rank, 15)) AS ${CODE}),
  attempt_code ${CODE} ALIAS CAST(toInt8(bitAnd(last_attempt, 15)) AS ${CODE})
) ENGINE = AggregatingMergeTree PARTITION BY toDate(created_at) PRIMARY KEY created_at ORDER BY (created_at, key, tag)
${settings(4096, 10)}`;

const STATES_FROM_LOG = `CREATE MATERIALIZED VIEW IF NOT EXISTS delivery_states_feed TO delivery_states AS SELECT
  created_at, key, tag, tenant, webhook_id, event_id, event, at, rank,
  toUInt64(toUnixTimestamp64Milli(attempt_at) * 16 + toInt8(attempt_code)) AS last_attempt,
  if(attempt_id != '', attempt_at, NULL) AS first_attempt_at,
  if(status = 'delivered', at, NULL) AS delivered_at,
  if(attempt_id != '', [toUInt32(cityHash64(attempt_id))], []) AS attempts
FROM delivery_log`;

/** Every time at which an event was seen, by a hash of its key and by a hash of its id. */
const EVENT_INDEX = `CREATE TABLE IF NOT EXISTS event_index (
  kind Enum8('key' = 0, 'id' = 1),
  hash UInt64 ${RANDOM},
  created_at ${TIME} CODEC(T64, LZ4),
  recorded_at DateTime('UTC') CODEC(T64, LZ4),
  INDEX by_recording recorded_at TYPE minmax GRANULARITY 1024
) ENGINE = MergeTree PARTITION BY toYYYYMM(created_at) ORDER BY (kind, hash)
${settings(512, 10)}`;

const SIGHTINGS = `CREATE TABLE IF NOT EXISTS event_sightings (created_at ${TIME}, key FixedString(12), id String) ENGINE = Null`;

const INDEX_FROM_SIGHTINGS = `CREATE MATERIALIZED VIEW IF NOT EXISTS event_index_feed TO event_index AS SELECT
  arrayJoin(CAST([0, 1] AS Array(Enum8('key' = 0, 'id' = 1)))) AS kind,
  if(kind = 'key', cityHash64(key), cityHash64(id)) AS hash, created_at, now('UTC') AS recorded_at
FROM event_sightings`;

const AUDIT_LOG = `CREATE TABLE IF NOT EXISTS audit_log (
  at ${TIME},
  id String,
  key_id String,
  action LowCardinality(String),
  subject String,
  tenant String,
  detail String ${ZSTD}
) ENGINE = ReplacingMergeTree PARTITION BY toYYYYMM(at) ORDER BY (at, id) SETTINGS ${DURABLE}`;

/** Step n takes the tables from version n to n + 1. A released step never changes, and each statement can be repeated. */
export const MIGRATIONS: readonly (readonly string[])[] = [
  [EVENT_LOG, DELIVERY_LOG, DELIVERY_STATES, STATES_FROM_LOG, EVENT_INDEX, SIGHTINGS, INDEX_FROM_SIGHTINGS, AUDIT_LOG],
];

/**
 * Settings that change no format, so that an earlier release still opens the tables. Each step is applied once.
 *
 * A webhook's page reads a granule or two of every day. ClickHouse would gather 64 KB of a column into a block, and so
 * unpack fifteen times what that page needs.
 */
export const TUNINGS: readonly string[] = ['ALTER TABLE delivery_log MODIFY SETTING min_compress_block_size = 4096'];
