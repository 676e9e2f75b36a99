# A whole cluster on one host: PostgreSQL, three NATS nodes, the server and three workers.
# Put WARY_TOKEN, POSTGRES_PASSWORD and NATS_PASSWORD in deploy/.env, then: docker compose -f deploy/compose.yaml up -d
# The passwords go into URLs and NATS's configuration, so make each of letters and digits, starting with a letter.

x-wary: &wary
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  # This also waits out the servers' first start.
  restart: unless-stopped
  depends_on: [postgres, nats1, nats2, nats3]
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  environment:
    WARY_TOKEN: ${WARY_TOKEN:?set it in deploy/.env}
    WARY_DATABASE: postgres://wary:${POSTGRES_PASSWORD}@postgres/wary
    WARY_NATS: nats://wary:${NATS_PASSWORD}@nats1,nats://wary:${NATS_PASSWORD}@nats2,nats://wary:${NATS_PASSWORD}@nats3

x-nats: &nats
  image: nats:2.11
  restart: unless-stopped
  command: [--config, /etc/nats.conf]
  networks: [private]

services:
  serve:
    <<: *wary
    command: [serve, --listen, "0.0.0.0:8477", --behind-proxy, --url, "${WARY_URL:-http://127.0.0.1:8477}"]
    ports: ["127.0.0.1:8477:8477"]
    networks: [default, private]

  worker:
    <<: *wary
    command: [worker, --listen, "0.0.0.0:8478", --behind-proxy]
    networks: [private]
    deploy:
      replicas: 3

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: wary
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in deploy/.env}
    volumes: ["postgres:/var/lib/postgresql/data"]
    networks: [private]

  nats1:
    <<: *nats
    environment: {NODE: nats1, NATS_PASSWORD: "${NATS_PASSWORD:?set it in deploy/.env}"}
    volumes: ["./nats.conf:/etc/nats.conf:ro", "nats1:/data"]

  nats2:
    <<: *nats
    environment: {NODE: nats2, NATS_PASSWORD: "${NATS_PASSWORD}"}
    volumes: ["./nats.conf:/etc/nats.conf:ro", "nats2:/data"]

  nats3:
    <<: *nats
    environment: {NODE: nats3, NATS_PASSWORD: "${NATS_PASSWORD}"}
    volumes: ["./nats.conf:/etc/nats.conf:ro", "nats3:/data"]

networks:
  private:
    internal: true

volumes:
  postgres:
  nats1:
  nats2:
  nats3:
