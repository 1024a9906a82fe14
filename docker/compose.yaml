# Sameface on one machine. Settings and secrets go in .env beside this file: see docs/deploy.md.
name: sameface

x-service: &service
  restart: unless-stopped
  security_opt: ["no-new-privileges:true"]
  logging: { driver: local } # which rotates
  ulimits: { core: 0, nofile: 65536 } # a core dump would hold frames and keys

x-sameface: &sameface
  <<: *service
  image: sameface
  pull_policy: never
  init: true
  read_only: true
  cap_drop: [ALL]
  volumes: ["data:/data", "/tmp"] # an upload waits in /tmp, and may be too large for memory
  env_file: .env
  environment:
    SAMEFACE_URL: &url https://${SAMEFACE_HOST:?the public host name, such as sameface.example.edu}
    SAMEFACE_DATABASE_URL: postgres://sameface:${POSTGRES_PASSWORD:?run make_secrets}@postgres:5432/sameface
    SAMEFACE_REDIS_URL: redis://:${REDIS_PASSWORD:?run make_secrets}@redis:6379/0
    SAMEFACE_TRUSTED_PROXIES: "*" # only the proxy publishes a port, and it replaces a client's own headers
    SAMEFACE_PULSE_FILE: /tmp/pulse
  depends_on:
    migrate: { condition: service_completed_successfully }

x-web: &web
  <<: *sameface
  command: [serve, --host, 0.0.0.0, --port, "8000"]
  healthcheck:
    test: [CMD, python, -c, "import urllib.request as r; r.build_opener(r.ProxyHandler({})).open('http://127.0.0.1:8000/health/ready')"]
    interval: 15s
    timeout: 10s
    start_period: 60s

x-pulse: &pulse
  test: [CMD-SHELL, 'test -n "$$(find "$$SAMEFACE_PULSE_FILE" -mmin -2)"']
  interval: 30s
  start_period: 60s

x-databases: &databases
  postgres: { condition: service_healthy }
  redis: { condition: service_healthy }

services:
  proxy:
    <<: *service
    image: caddy:2
    ports: ["80:80", "443:443"]
    environment:
      SAMEFACE_URL: *url
      PROXY_TLS: ${PROXY_TLS:?an email address for automatic certificates, or the paths of a certificate and its key}
      PROXY_UPSTREAMS: web-1:8000 web-2:8000
    volumes: ["./Caddyfile:/etc/caddy/Caddyfile:ro", "./certificates:/certificates:ro", "proxy:/data"]
    healthcheck:
      test: [CMD, nc, -z, 127.0.0.1, "443"]
    depends_on: [web-1, web-2]

  web-1: *web
  web-2: *web

  # Each uses one core. WORKERS in .env sets their number.
  worker:
    <<: *sameface
    command: [work, --queues, "frames,checks"]
    deploy: { replicas: "${WORKERS:-2}" }
    healthcheck: *pulse

  # Imports and retention take minutes, which a frame cannot wait. Mail, S3, Canvas and the sweep each get a process.
  jobs:
    <<: *sameface
    command: [work, --queues, jobs]
    stop_grace_period: 2m
    healthcheck:
      <<: *pulse
      test: [CMD-SHELL, 'test -n "$$(find "$$SAMEFACE_PULSE_FILE" -mmin -60)"']

  beat:
    <<: *sameface
    command: [beat]
    healthcheck: *pulse

  migrate:
    <<: *sameface
    command: [migrate, --no-input]
    restart: "no"
    depends_on: *databases

  # For commands: docker compose run --rm manage doctor
  manage:
    <<: *sameface
    command: [help]
    profiles: [manage]
    restart: "no"
    depends_on: *databases

  postgres:
    <<: *service
    image: postgres:15
    # A failed statement would otherwise be logged with its values.
    command: [postgres, -c, log_min_error_statement=panic, -c, log_error_verbosity=terse]
    shm_size: 256mb
    environment:
      POSTGRES_USER: sameface
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?run make_secrets}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, sameface]
      interval: 5s
      start_period: 60s

  # Sealed frames pass through Redis, so it keeps nothing on disk.
  redis:
    <<: *service
    image: redis:7
    command: [redis-server, --save, "", --appendonly, "no", --requirepass, "${REDIS_PASSWORD:?run make_secrets}"]
    read_only: true
    tmpfs: [/data]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?run make_secrets}
    healthcheck:
      test: [CMD-SHELL, "redis-cli ping | grep -q PONG"]
      interval: 5s

volumes:
  data:
  postgres:
  proxy:
