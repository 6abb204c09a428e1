PREFIX ?= /usr/local
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null)
COMMANDS := $(notdir $(wildcard cmd/adk-*))
BENCH ?= $(filter-out lib,$(basename $(notdir $(wildcard bench/*.sh))))
SHELL_FILES = $(shell grep -rlE '^.!.*[/ ](ba)?sh$$' .ci bench $(wildcard scripts examples))
# The tags leave out a Markdown parser and the gRPC half of the bucket client, which slow every start.
GO_BUILD := CGO_ENABLED=0 go build -tags urfave_cli_no_docs,disable_grpc_modules -ldflags '-X github.com/adk/adk/cmd/internal/filter.version=$(VERSION)'

export PATH := $(CURDIR)/bin:$(PATH)

.PHONY: build demo test lint bench man install clean

build:
	$(GO_BUILD) -o bin/ $(addprefix ./cmd/,$(COMMANDS)) github.com/itchyny/gojq/cmd/gojq

demo: build
	@examples/demo

test:
	go test ./...

lint:
	go vet ./...
	golangci-lint run --allow-parallel-runners
	shellcheck --external-sources $(SHELL_FILES)

bench: build
	@status=0; for name in $(BENCH); do bash bench/$$name.sh || status=1; done; exit $$status

man: build
	mkdir -p dist/man
	for name in $(COMMANDS); do bin/$$name --man >dist/man/$$name.1 || exit; done

install: man
	mkdir -p '$(DESTDIR)$(PREFIX)/bin' '$(DESTDIR)$(PREFIX)/share/man/man1'
	install $(addprefix bin/,$(COMMANDS)) '$(DESTDIR)$(PREFIX)/bin'
	install -m 644 dist/man/*.1 '$(DESTDIR)$(PREFIX)/share/man/man1'

clean:
	rm -rf bin dist
