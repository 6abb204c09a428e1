PREFIX ?= /usr/local
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null)
COMMANDS := $(notdir $(wildcard cmd/adk-*))
PROGRAMS = $(addprefix ./cmd/,$(COMMANDS)) github.com/itchyny/gojq/cmd/gojq
PLATFORMS ?= linux-amd64 linux-arm64 darwin-amd64 darwin-arm64 windows-amd64
DIST ?= dist
BENCH ?= $(filter-out lib,$(basename $(notdir $(wildcard bench/*.sh))))
SHELL_FILES = $(shell grep -rlE '^.!.*[/ ](ba)?sh$$' .ci bench packaging $(wildcard scripts examples))
# The tags leave out a Markdown parser and the gRPC half of the bucket client, which slow every start.
GO_BUILD := CGO_ENABLED=0 go build -tags urfave_cli_no_docs,disable_grpc_modules -ldflags '-s -w -X github.com/adk/adk/cmd/internal/filter.version=$(VERSION)'

export PATH := $(CURDIR)/bin:$(PATH)

.PHONY: studio studio-check build demo smoke test lint bench install dist vulncheck clean

build:
	$(GO_BUILD) -o bin/ $(PROGRAMS)

demo: build
	@examples/demo

smoke: build
	@scripts/smoke

test:
	go test ./...

lint:
	go vet ./...
	golangci-lint run --allow-parallel-runners
	shellcheck --external-sources $(SHELL_FILES)

# The Studio's build is committed, so only these two need Node.
WEB := pkg/studio/web

$(WEB)/node_modules/.package-lock.json: $(WEB)/package-lock.json
	cd $(WEB) && npm ci --no-audit --no-fund

studio: $(WEB)/node_modules/.package-lock.json
	cd $(WEB) && npm run build

studio-check: $(WEB)/node_modules/.package-lock.json
	cd $(WEB) && npm run lint && npm test
	cd $(WEB) && npm run build -- --outDir node_modules/.fresh && diff -rq dist node_modules/.fresh || \
		{ echo 'the committed build of the Studio is stale: run make studio' >&2; exit 1; }
	cd $(WEB) && npm run e2e

bench: build
	@status=0; for name in $(BENCH); do bash bench/$$name.sh || status=1; done; exit $$status

install: build
	mkdir -p '$(DESTDIR)$(PREFIX)/bin' '$(DESTDIR)$(PREFIX)/share/adk/bin'
	install $(addprefix bin/,$(COMMANDS)) '$(DESTDIR)$(PREFIX)/bin'
	install bin/gojq '$(DESTDIR)$(PREFIX)/share/adk/bin'
	packaging/stage '$(DESTDIR)$(PREFIX)/share/adk' '$(DESTDIR)$(PREFIX)'

dist: $(addprefix dist-,$(PLATFORMS))

dist-%: NAME = adk-$(VERSION)-$*
dist-%: build
	rm -rf '$(DIST)/$(NAME)' '$(DIST)/$(NAME).zip'
	GOOS=$(word 1,$(subst -, ,$*)) GOARCH=$(word 2,$(subst -, ,$*)) $(GO_BUILD) -o '$(DIST)/$(NAME)/bin/' $(PROGRAMS)
	packaging/stage '$(DIST)/$(NAME)' '$(DIST)/$(NAME)'
	cd '$(DIST)' && $(if $(filter windows-%,$*),zip -qr $(NAME).zip,tar -czf $(NAME).tar.gz) $(NAME) && rm -r $(NAME)

vulncheck:
	go run golang.org/x/vuln/cmd/govulncheck@latest ./...

clean:
	rm -rf bin dist
