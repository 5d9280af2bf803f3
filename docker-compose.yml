# Each role as a service of its own, on one Kafka broker, a schema registry and a ClickHouse server.
#   node deploy/make-env.mjs                    writes fresh secrets to .env
#   docker compose up --build                   the dashboard is then at http://127.0.0.1:8420
#   docker compose --profile monitoring up      adds Prometheus and Grafana
name: hookline

x-settings: &settings
  HOOKLINE_KAFKA_BROKERS: kafka:19092
  HOOKLINE_SCHEMA_REGISTRY_URL: http://schema-registry:8081
  HOOKLINE_CLICKHOUSE_URL: http://hookline:${CLICKHOUSE_PASSWORD:?run node deploy/make-env.mjs}@clickhouse:8123/hookline
  HOOKLINE_API_KEY: ${HOOKLINE_API_KEY:?run node deploy/make-env.mjs}
  HOOKLINE_MASTER_KEY: ${HOOKLINE_MASTER_KEY:?run node deploy/make-env.mjs}
  HOOKLINE_ALLOW_NETWORKS: ${HOOKLINE_ALLOW_NETWORKS:-}
  HOOKLINE_RETRY_SCHEDULE: ${HOOKLINE_RETRY_SCHEDULE:-}

x-role: &role
  build: .
  restart: unless-stopped
  # A stop waits for open attempts, which take up to 10 s, and then commits.
  stop_grace_period: 30s
  depends_on:
    kafka: { condition: service_healthy }

services:
  api:
    <<: *role
    environment: { <<: *settings, HOOKLINE_ROLES: api }
    ports: ["127.0.0.1:8420:8420"]
  router:
    <<: *role
    environment: { <<: *settings, HOOKLINE_ROLES: router }
  dispatcher:
    <<: *role
    environment: { <<: *settings, HOOKLINE_ROLES: dispatcher }
    ulimits: { nofile: 65536 }
  scheduler:
    <<: *role
    environment: { <<: *settings, HOOKLINE_ROLES: scheduler }
  recorder:
    <<: *role
    environment: { <<: *settings, HOOKLINE_ROLES: recorder }
  replayer:
    <<: *role
    environment: { <<: *settings, HOOKLINE_ROLES: replayer }

  kafka:
    image: apache/kafka:4.4.0
    restart: unless-stopped
    ports: ["127.0.0.1:9092:9092"]
    volumes: ["kafka:/var/lib/kafka/data"]
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: INSIDE://:19092,OUTSIDE://:9092,CONTROLLER://:9093
      KAFKA_ADVERTISED_LISTENERS: INSIDE://kafka:19092,OUTSIDE://127.0.0.1:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: INSIDE:PLAINTEXT,OUTSIDE:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: INSIDE
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      # With no replica to fall back on, a write must be on the disk before it is acknowledged.
      KAFKA_LOG_FLUSH_INTERVAL_MESSAGES: 1
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: 0
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
    healthcheck:
      test: [CMD, /opt/kafka/bin/kafka-topics.sh, --bootstrap-server, "localhost:19092", --list]
      interval: 10s
      timeout: 20s
      start_period: 60s

  schema-registry:
    image: confluentinc/cp-schema-registry:8.0.0
    restart: unless-stopped
    ports: ["127.0.0.1:8081:8081"]
    depends_on:
      kafka: { condition: service_healthy }
    environment:
      SCHEMA_REGISTRY_HOST_NAME: schema-registry
      SCHEMA_REGISTRY_LISTENERS: http://0.0.0.0:8081
      SCHEMA_REGISTRY_KAFKASTORE_BOOTSTRAP_SERVERS: PLAINTEXT://kafka:19092

  clickhouse:
    image: clickhouse/clickhouse-server:26.7
    restart: unless-stopped
    ports: ["127.0.0.1:8123:8123"]
    volumes:
      ["clickhouse:/var/lib/clickhouse", "./deploy/clickhouse.xml:/etc/clickhouse-server/config.d/hookline.xml:ro"]
    ulimits: { nofile: 262144 }
    environment:
      CLICKHOUSE_DB: hookline
      CLICKHOUSE_USER: hookline
      CLICKHOUSE_PASSWORD: ${CLICKHOUSE_PASSWORD:?run node deploy/make-env.mjs}

  prometheus:
    image: prom/prometheus:v3.5.0
    profiles: [monitoring]
    restart: unless-stopped
    ports: ["127.0.0.1:9090:9090"]
    volumes: ["./deploy/prometheus:/etc/prometheus:ro", "prometheus:/prometheus"]

  grafana:
    image: grafana/grafana:12.1.0
    profiles: [monitoring]
    restart: unless-stopped
    ports: ["127.0.0.1:3001:3000"]
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?run node deploy/make-env.mjs}
    volumes:
      - ./deploy/grafana/datasources:/etc/grafana/provisioning/datasources:ro
      - ./deploy/grafana/dashboards:/etc/grafana/provisioning/dashboards:ro
      - grafana:/var/lib/grafana

volumes:
  kafka:
  clickhouse:
  prometheus:
  grafana:
