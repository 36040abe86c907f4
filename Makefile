VERSION ?= 0.1.0
GO_LDFLAGS = -s -w -X main.version=$(VERSION)

.PHONY: build test demo e2e lint

build:
	go build -ldflags '$(GO_LDFLAGS)' -o bin/geo-lsp ./cmd/geo-lsp

test:
	go test ./...

demo: build
	bin/geo-lsp check --fail-on none testdata/demo
	bin/geo-lsp fix testdata/demo

lint:
	golangci-lint run ./...

include testdata/next/record.mk
-include bench/bench.mk
-include editors/editors.mk
