# Two replicas behind HAProxy, on http://127.0.0.1:8080:
#   BLITD_TOKEN=$(openssl rand -hex 24) docker compose up --build
name: blitd

x-replica: &replica
  build: ../..
  environment:
    BLITD_TOKEN: ${BLITD_TOKEN:?choose a token}
    BLITD_SHUTDOWN_DELAY: "3"
  volumes: [data:/data]
  read_only: true
  tmpfs: [/tmp] # large bodies and replies, and Mesa's shader cache
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  mem_limit: 4g # blitd sizes its workers and caches to this
  stop_grace_period: 70s # the shutdown delay and --timeout
  restart: unless-stopped

services:
  one: *replica
  two: *replica
  proxy:
    image: haproxy:3.0
    environment:
      PROXY_LISTEN: ":8080"
      REPLICA_1: one:8080
      REPLICA_2: two:8080
    volumes: [./haproxy.cfg:/usr/local/etc/haproxy/haproxy.cfg:ro]
    ports: ["127.0.0.1:8080:8080"]
    depends_on:
      one: {condition: service_healthy}
      two: {condition: service_healthy}
    restart: unless-stopped

volumes:
  data:
