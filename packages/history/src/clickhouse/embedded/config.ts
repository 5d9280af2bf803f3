const MB = 1024 * 1024;

const SERVER = {
  background_pool_size: 2,
  background_merges_mutations_concurrency_ratio: 2,
  background_schedule_pool_size: 4,
  // A table that finds the pool full sleeps for up to a second otherwise, which an erasure would pay for every few parts.
  background_processing_pool_thread_sleep_seconds_if_nothing_to_do: 0.02,
  background_processing_pool_task_sleep_seconds_when_no_work_random_part: 0.01,
  background_processing_pool_task_sleep_seconds_when_no_work_multiplier: 1.5,
  background_processing_pool_task_sleep_seconds_when_no_work_max: 20,
  mark_cache_size: 24 * MB,
  index_mark_cache_size: 4 * MB,
  query_condition_cache_size: 8 * MB,
  max_thread_pool_free_size: 24,
  merges_mutations_memory_usage_soft_limit: 160 * MB,
};

const MERGE_TREE = {
  // What a merge has replaced can go soon, since the merged part is on the disk too.
  old_parts_lifetime: 1,
  cleanup_delay_period: 2,
  cleanup_delay_period_random_add: 1,
  max_cleanup_delay_period: 10,
  // These default to more than the whole of so small a pool.
  number_of_free_entries_in_pool_to_execute_mutation: 1,
  number_of_free_entries_in_pool_to_lower_max_size_of_merge: 2,
  number_of_free_entries_in_pool_to_execute_optimize_entire_partition: 1,
  auto_statistics_types: '',
};

const elements = (settings: object) =>
  Object.entries(settings)
    .map(([name, value]) => `<${name}>${value}</${name}>`)
    .join('\n');

/** ClickHouse expects a machine to itself. This makes it a guest on a small one. */
export const EMBEDDED_CONFIG = `<clickhouse>
${elements(SERVER)}
<merge_tree>
${elements(MERGE_TREE)}
</merge_tree>
</clickhouse>
`;
