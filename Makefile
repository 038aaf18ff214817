GO        ?= go
VERSION   ?= $(or $(shell git describe --tags --always --dirty 2>/dev/null),unknown)
PREFIX    ?= /usr/local
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64
FUZZTIME  ?= 45s
SEEDS     ?= 2000
MATCHES   ?= 12
# Over fewer matches, luck moves a crew's profit by more than its tests allow.
CREWS     ?= 120
PAIRS     ?= 20
MODEL     ?= ibm-granite/granite-3.3-2b-instruct

# Without gRPC's debug pages nothing runs a template, so the linker can drop unused methods, a fifth of the binary.
BUILD   = CGO_ENABLED=0 $(GO) build -tags grpcnotrace -ldflags '-s -w -X main.version=$(VERSION)'
SOURCES = go.mod go.sum $(shell find agents brigata cmd intel internal migrations strategy -type f 2>/dev/null)

.PHONY: build demo test lint soak fuzz bench flag-worth model scenarios systemd-test install dist clean help

build: ## build bin/cucina
	$(BUILD) -o bin/cucina ./cmd/cucina

# A file target, so that `sudo make install` after `make` needs no Go on root's PATH.
bin/cucina: $(SOURCES)
	$(BUILD) -o $@ ./cmd/cucina

demo: build ## watch a whole match, sped up
	bin/cucina demo $(ARGS)

test: ## run the tests, and list those skipped; RACE=1 adds the race detector
	@GO='$(GO)' .ci/test $(if $(filter-out 0,$(RACE)),-race) $(or $(ARGS),./...)

lint: ## run golangci-lint v2
	golangci-lint run ./...

soak: ## play the chaos simulation on SEEDS seeds, the binary against servers that differ, MATCHES of the reports' checks and CREWS of the crew's
	CUCINA_SEEDS=$(SEEDS) $(GO) test -C internal/play/daemon -count 1 -timeout 0
	CUCINA_SEEDS=$(SEEDS) $(GO) test -C cmd/cucina/cli -run ServersThatDiffer -count 1 -parallel 16
	CUCINA_SEEDS=$(MATCHES) $(GO) test ./internal/operator/report -count 1 -timeout 0
	CUCINA_SEEDS=$(CREWS) $(GO) test ./agents -count 1 -timeout 0

fuzz: ## run every fuzz target for FUZZTIME
	@set -e; grep -r --include '*_test.go' -o '^func Fuzz[A-Za-z0-9_]*' . | sort | while IFS=': ' read -r file _ target; do \
		echo "== $$target in $${file%/*}"; \
		$(GO) test "$${file%/*}" -run '^$$' -fuzz "^$$target\$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 200x; \
	done

bench: ## run the benchmarks, one package at a time
	$(GO) test -p 1 -run '^$$' -bench . -benchmem -timeout 0 $(or $(ARGS),./...)

flag-worth: ## measure each market flag against trading rivals, over PAIRS pairs of matches
	$(GO) test -C internal/arena/tournament -run TestWhatEachFlagIsWorth -timeout 0 -pairs $(PAIRS) $(ARGS)

model: ## install llama.cpp and MODEL, and serve it on loopback
	configs/local-model.sh '$(MODEL)' $(ARGS)

scenarios: build ## score the model at LLM_BASE_URL on the agents' scenarios
	bin/cucina score $(ARGS)

systemd-test: ## boot a throwaway Debian under QEMU, and check the unit's whole life
	GOOS=linux GOARCH=amd64 $(BUILD) -o bin/cucina-guest ./cmd/cucina
	configs/systemd-test/run.sh bin/cucina-guest

install: bin/cucina ## install the binary, the unit and the settings; honours PREFIX and DESTDIR
	@PREFIX='$(PREFIX)' DESTDIR='$(DESTDIR)' SYSCONFDIR='$(SYSCONFDIR)' configs/install.sh bin/cucina

dist: ## build static archives for PLATFORMS in dist/, with checksums
	rm -rf dist
	@set -e; for platform in $(PLATFORMS); do \
		os=$${platform%/*} arch=$${platform#*/}; name=cucina_$(VERSION)_$${os}_$$arch; \
		echo "dist/$$name.tar.gz"; \
		GOOS=$$os GOARCH=$$arch $(BUILD) -trimpath -o dist/$$name/cucina ./cmd/cucina; \
		cp -R configs $(wildcard README.md CHANGELOG.md docs) dist/$$name; \
		tar -C dist -czf dist/$$name.tar.gz $$name; \
		rm -r dist/$$name; \
	done
	cd dist && $(if $(shell command -v sha256sum),sha256sum,shasum -a 256) *.tar.gz >SHA256SUMS

clean: ## remove bin/ and dist/
	rm -rf bin dist

help: ## list these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "%-13s %s\n", $$1, $$2 }' Makefile
