# Temporal on Postgres, its UI, an object store, `daybook serve` and any number of workers. See docs/guides/cluster.md.
name: daybook

x-password: &password ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD, in .env for example}

x-object-store-key: &object-store-key
  AWS_ACCESS_KEY_ID: daybook
  AWS_SECRET_ACCESS_KEY: ${OBJECT_STORE_SECRET:?Set OBJECT_STORE_SECRET, in .env for example}

x-cluster: &cluster
  <<: *object-store-key
  TEMPORAL_ADDRESS: temporal:7233
  TEMPORAL_NAMESPACE: daybook
  DAYBOOK_OBJECT_STORE: s3://daybook/transit
  AWS_ENDPOINT_URL: http://objects:8333
  AWS_REGION: us-east-1

x-daybook: &daybook
  build: .
  init: true
  restart: unless-stopped
  depends_on:
    namespace: { condition: service_completed_successfully }
    bucket: { condition: service_completed_successfully }

services:
  postgres:
    image: postgres:16
    restart: unless-stopped
    environment:
      POSTGRES_USER: temporal
      POSTGRES_PASSWORD: *password
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, because the server that initialises a new volume listens on a socket alone.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, temporal]
      interval: 2s
      retries: 30

  schema:
    image: temporalio/admin-tools:1.31.0
    depends_on:
      postgres: { condition: service_healthy }
    environment:
      SQL_PLUGIN: postgres12
      SQL_HOST: postgres
      SQL_PORT: 5432
      SQL_USER: temporal
      SQL_PASSWORD: *password
    entrypoint: [sh, -euc]
    command:
      - |
        prepare() {
          temporal-sql-tool --db "$$1" create
          temporal-sql-tool --db "$$1" setup-schema -v 0.0
          temporal-sql-tool --db "$$1" update-schema -d "/etc/temporal/schema/postgresql/v12/$$2/versioned"
        }
        prepare temporal temporal
        prepare temporal_visibility visibility

  temporal:
    image: temporalio/server:1.31.0
    restart: unless-stopped
    depends_on:
      schema: { condition: service_completed_successfully }
    environment:
      DB: postgres12
      DB_PORT: 5432
      POSTGRES_SEEDS: postgres
      POSTGRES_USER: temporal
      POSTGRES_PWD: *password
      BIND_ON_IP: 0.0.0.0
      DYNAMIC_CONFIG_FILE_PATH: /etc/temporal/daybook.yaml
    configs:
      - { source: temporal-settings, target: /etc/temporal/daybook.yaml }
    ports:
      - 127.0.0.1:7233:7233
    healthcheck:
      test: [CMD, nc, -z, 127.0.0.1, "7233"]
      interval: 2s
      retries: 60

  namespace:
    image: temporalio/admin-tools:1.31.0
    restart: on-failure:10
    depends_on:
      temporal: { condition: service_healthy }
    environment:
      TEMPORAL_ADDRESS: temporal:7233
    entrypoint: [sh, -euc]
    command:
      - |
        temporal operator namespace describe --namespace daybook ||
          temporal operator namespace create --namespace daybook --retention 30d

  ui:
    image: temporalio/ui:2.49.1
    restart: unless-stopped
    depends_on:
      temporal: { condition: service_healthy }
    environment:
      TEMPORAL_ADDRESS: temporal:7233
      TEMPORAL_DEFAULT_NAMESPACE: daybook
    ports:
      - 127.0.0.1:8233:8080
    healthcheck:
      test: [CMD, nc, -z, 127.0.0.1, "8080"]
      interval: 10s

  # The image's entry point starts SeaweedFS as the user `seaweed`.
  objects:
    image: chrislusf/seaweedfs:4.18
    restart: unless-stopped
    command:
      - server
      - -dir=/data
      # Only the S3 gateway asks for a key, so only it may be reached from other containers.
      - -ip=127.0.0.1
      - -ip.bind=127.0.0.1
      - -s3
      - -s3.ip.bind=0.0.0.0
      - -s3.port.iceberg=0
      - -master.telemetry=false
      - -master.volumePreallocate=false
      - -volume.max=0
    environment: *object-store-key
    stop_grace_period: 1m
    volumes:
      - objects:/data
    healthcheck:
      test: [CMD, curl, --fail, --silent, "http://127.0.0.1:8333/healthz"]
      interval: 2s
      retries: 60

  bucket:
    image: chrislusf/seaweedfs:4.18
    user: seaweed
    network_mode: service:objects
    depends_on:
      objects: { condition: service_healthy }
    entrypoint: [sh, -euc]
    command:
      - echo s3.bucket.create -name daybook | weed shell -master=127.0.0.1:9333

  # Owns the home: it reads the inputs, keeps the books and publishes the results.
  serve:
    <<: *daybook
    command: [serve, --host, 0.0.0.0, --port, "8480"]
    environment:
      <<: *cluster
      DAYBOOK_TOKEN: ${DAYBOOK_TOKEN:?Set DAYBOOK_TOKEN, in .env for example}
      DAYBOOK_READ_TOKEN: ${DAYBOOK_READ_TOKEN:-}
      DAYBOOK_TEMPORAL_UI: http://127.0.0.1:8233
    ports:
      - 127.0.0.1:8480:8480
    volumes:
      - home:/var/lib/daybook
      - ${DAYBOOK_DATA:-./data}:/data
    healthcheck:
      test:
        - CMD
        - node
        - --eval
        - fetch('http://127.0.0.1:8480/healthz').then((answer) => process.exit(Number(!answer.ok)))
      interval: 30s
      start_period: 30s

  worker:
    <<: *daybook
    command: [worker]
    environment: *cluster
    deploy:
      replicas: ${DAYBOOK_WORKERS:-2}
    volumes:
      # Scratch space, which each worker has to itself.
      - /var/lib/daybook
    healthcheck:
      test: [CMD, daybook, worker, --check]
      interval: 30s
      start_period: 30s

configs:
  temporal-settings:
    content: |
      frontend.enableServerVersionCheck: [{ value: false }]
      history.transferProcessorMaxPollRPS: [{ value: 1000 }]
      system.enableActivityEagerExecution: [{ value: true }]

volumes:
  home:
  objects:
  postgres:
