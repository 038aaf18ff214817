GO      ?= go
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null)
BUILD    = CGO_ENABLED=0 $(GO) build -ldflags '-X main.version=$(VERSION)'

.PHONY: build demo test lint

build:
	$(BUILD) -o bin/cucina ./cmd/cucina

demo: build
	bin/cucina demo

test:
	$(GO) test $(if $(RACE),-race) ./...

lint:
	golangci-lint run ./...
