export CGO_ENABLED = 0

.PHONY: build test test-cluster check-deploy bench-load

build:
	go build -o wary ./cmd/wary

test:
	go test ./...

# Needs Linux and Debian's postgresql and nats-server. The tests start their own servers on loopback, and stop them.
test-cluster:
	go test -tags cluster -count=1 -timeout 5m ./internal/serve/cluster ./internal/store ./internal/serve/api

# Needs Debian's systemd and docker-compose, but no running daemon.
check-deploy:
	deploy/check

bench-load:
	go run ./bench/load
