<!-- ClickHouse keeps its logs of itself for ever, and Hookline sends it several queries a second. -->
<clickhouse>
  <query_log><ttl>event_date + INTERVAL 3 DAY</ttl></query_log>
  <query_views_log remove="1"/>
  <query_metric_log remove="1"/>
  <processors_profile_log remove="1"/>
  <part_log remove="1"/>
  <text_log remove="1"/>
  <trace_log remove="1"/>
  <metric_log remove="1"/>
  <asynchronous_metric_log remove="1"/>
</clickhouse>
