# Re-records the cases from real Next.js. CASES narrows it to some of them.
CASES ?= $(wildcard testdata/next/*.txtar)

.PHONY: record
record:
	@set -e; for case in $(CASES); do \
		version=$$(sed -n 's/.*"dependencies": {"next": "\([0-9.]*\)".*/\1/p' $$case | head -1); \
		echo "$$case (Next.js $$version)"; \
		testdata/next/record $$case "$$(.ci/install-next $$version)"; \
	done
