# make bench [SITES="path/to/site ..."] measures geo-lsp beside its peers; see docs/performance.md.
BENCH_PEERS ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/geo-lsp/peers
BENCH_PEER_VERSIONS = oxlint@1.99.0 htmlhint@1.9.2 @biomejs/biome@2.6.11

.PHONY: bench

bench: build
	npm install --silent --no-audit --no-fund --prefix '$(BENCH_PEERS)' $(BENCH_PEER_VERSIONS)
	go run ./bench -binary bin/geo-lsp -peers '$(BENCH_PEERS)/node_modules/.bin' $(SITES) $(SITE)
