# Every target but race, e2e and integration needs only Go.

# Tools are kept outside the checkout.
CACHE ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/conflictlint-dev
GOLANGCI_LINT := $(CACHE)/bin/golangci-lint
CONDA := $(CACHE)/conda

VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo devel)
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64

ALL_MODULES := $(patsubst %/go.mod,%,$(wildcard ./go.mod */go.mod examples/*/go.mod))
# These two are faulty on purpose.
MODULES := $(filter-out testdata examples/operator,$(ALL_MODULES))

.PHONY: modules build demo test test-tools large race vet golangci-lint lint tidy e2e integration integration-tools bench growth corpus dist clean

# Listing the packages downloads just what they need.
modules:
	@for module in $(ALL_MODULES); do \
		go -C $$module list -deps -test ./... >/dev/null || { echo "$$module does not load; try make tidy" >&2; exit 1; }; \
	done

build:
	go build -o bin/ ./cmd/conflictlint

# Exit code 3 says that there are findings, which is what the demo is for.
demo: build
	@cd examples/operator && go list -deps ./... >/dev/null
	@cd examples/operator && { ../../bin/conflictlint; test $$? -eq 3; }

test:
	go test ./...

test-tools:
	go -C bench test ./...
	go -C corpus test ./...

large:
	go test -tags large -timeout=30m -run 'AllLibraries|NoCrashOnThe' ./internal/load ./internal/driver

race:
	go test -race ./internal/driver/... ./internal/load/... ./internal/cache/...

vet:
	for module in $(MODULES) examples/operator; do go -C $$module vet ./... || exit; done

golangci-lint:
	go -C examples/golangci-lint build -o "$(GOLANGCI_LINT)" .

lint: golangci-lint
	@status=0; for module in $(MODULES); do \
		echo "golangci-lint: $$module"; \
		(cd $$module && "$(GOLANGCI_LINT)" run --config "$(CURDIR)/.golangci.yml") || status=1; \
	done; exit $$status

# The examples build on the root module, so they follow each change of its imports.
tidy:
	for module in $(MODULES); do go -C $$module mod tidy || exit; done

e2e:
	go -C e2e test -count=1 -timeout=20m ./...

integration integration-tools: export PATH := $(PATH):$(CONDA)/bin

integration: integration-tools
	go -C integration test -count=1 -timeout=40m -v ./...

integration-tools:
	@{ command -v pre-commit && command -v actionlint && command -v shellcheck; } >/dev/null || \
		micromamba create --quiet --yes --prefix "$(CONDA)" --channel conda-forge pre-commit actionlint shellcheck || \
		{ echo "install pre-commit, actionlint and shellcheck, or micromamba to fetch them" >&2; exit 1; }

bench: build golangci-lint
	$(if $(CHECKOUT),,$(error name a checkout, as in: make bench CHECKOUT=../spark-operator))
	go -C bench run . -conflictlint "$(CURDIR)/bin/conflictlint" -golangci-lint "$(GOLANGCI_LINT)" $(BENCHFLAGS) "$(abspath $(CHECKOUT))"

growth:
	go test -run '^$$' -bench Growth -benchtime 1x ./internal/driver

corpus: build
	$(if $(CHECKOUTS),,$(error name a folder of checkouts, as in: make corpus CHECKOUTS=../checkouts))
	go -C corpus run . -conflictlint "$(CURDIR)/bin/conflictlint" "$(abspath $(CHECKOUTS))" $(PROJECTS)

dist:
	rm -rf dist
	go -C tools run ./dist -version "$(VERSION)" $(PLATFORMS)

clean:
	rm -rf bin dist
