# Everything but integration needs only Go.

CACHE ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/conflictlint-dev
GOLANGCI_LINT := $(CACHE)/bin/golangci-lint

# Fixtures are faulty on purpose, so their modules are not linted.
MODULES := $(filter-out examples/operator,$(patsubst %/go.mod,%,$(wildcard ./go.mod e2e/go.mod bench/go.mod corpus/go.mod integration/go.mod examples/*/go.mod)))

.PHONY: build demo test race vet lint e2e clean $(GOLANGCI_LINT)

build:
	go build -o bin/ ./cmd/conflictlint

# Exit code 3 says that there are findings, which is what the demo is for.
demo: build
	cd examples/operator && go mod download
	cd examples/operator && { ../../bin/conflictlint; test $$? -eq 3; }

test:
	go test ./...

race:
	go test -race ./internal/driver/... ./internal/load/... ./internal/cache/...

vet:
	for module in $(MODULES); do go -C $$module vet ./... || exit; done

lint: $(GOLANGCI_LINT)
	for module in $(MODULES); do (cd $$module && "$(GOLANGCI_LINT)" run --config "$(CURDIR)/.golangci.yml") || exit; done

$(GOLANGCI_LINT):
	go -C examples/golangci-lint build -o "$@" .

e2e:
	go -C e2e test -count=1 -timeout=20m ./...

clean:
	rm -rf bin dist
