# Installing and packaging the server with its editor clients. The root Makefile includes this.

PREFIX ?= $(HOME)/.local
# The command line of the VS Code to install into: code, codium, cursor, code-server.
CODE ?= code
DIST ?= dist

TARGET_OS = $(shell go env GOOS)
TARGET_ARCH = $(shell go env GOARCH)
SERVER = geo-lsp$(shell go env GOEXE)
RELEASE = geo-lsp-$(VERSION)-$(TARGET_OS)-$(TARGET_ARCH)
VSIX = $(abspath $(DIST))/$(RELEASE).vsix
VSCODE_TARGET = $(subst windows,win32,$(TARGET_OS))-$(subst amd64,x64,$(TARGET_ARCH))
# Neovim loads this by itself under ~/.local, /usr/local and /usr. neovim/lua/geo/server.lua knows it too.
NVIM_PLUGIN = share/nvim/site/pack/geo/start/geo
NODE_MODULES = editors/vscode/node_modules/.package-lock.json

# $(call install-into,DIR)
define install-into
	mkdir -p "$(1)/bin"
	install -m 755 bin/geo-lsp "$(1)/bin/$(SERVER)"
	rm -rf "$(1)/$(NVIM_PLUGIN)"
	mkdir -p "$(1)/$(NVIM_PLUGIN)"
	cp -R $(addprefix editors/neovim/,doc lsp lua plugin) "$(1)/$(NVIM_PLUGIN)"
endef

# A shell such as sh or zsh leaves the tilde in PREFIX=~/.local as it is.
INSTALL_ROOT = $(DESTDIR)$(if $(filter ~/%,$(firstword $(PREFIX))),$(subst ~,$(HOME),$(PREFIX)),$(PREFIX))

.PHONY: install uninstall install-vscode dist archive vsix lint-vscode lint-neovim e2e-vscode screenshots

install: build
	$(call install-into,$(INSTALL_ROOT))

uninstall:
	rm -rf "$(INSTALL_ROOT)/bin/$(SERVER)" "$(INSTALL_ROOT)/$(NVIM_PLUGIN)"

install-vscode: vsix
	$(CODE) --install-extension "$(VSIX)" --force

dist: archive vsix

archive: build
	rm -rf "$(DIST)/$(RELEASE)"
	$(call install-into,$(DIST)/$(RELEASE))
	tar -czf "$(DIST)/$(RELEASE).tar.gz" -C "$(DIST)" "$(RELEASE)"
	rm -rf "$(DIST)/$(RELEASE)"

vsix: build $(NODE_MODULES)
	rm -rf editors/vscode/out/bin
	mkdir -p editors/vscode/out/bin "$(DIST)"
	cp bin/geo-lsp editors/vscode/out/bin/$(SERVER)
	bin/geo-lsp schema > editors/vscode/out/geo.config.schema.json
	cd editors/vscode && npm run --silent build && npx vsce package $(VERSION) --no-update-package-json --no-git-tag-version \
		--target $(VSCODE_TARGET) --no-dependencies --allow-missing-repository --skip-license --out "$(VSIX)"

$(NODE_MODULES): editors/vscode/package-lock.json
	cd editors/vscode && npm ci --ignore-scripts

lint-vscode: $(NODE_MODULES)
	cd editors/vscode && npm run --silent typecheck && npm run --silent lint

lint-neovim:
	VIMRUNTIME="$$(nvim --clean --headless -c 'lua io.write(vim.env.VIMRUNTIME)' -c quit)" \
		lua-language-server --check editors/neovim --checklevel Information

e2e-vscode: vsix
	cd editors/vscode && GEO_TEST_VSIX="$(VSIX)" npm run --silent e2e

screenshots: vsix
	cd editors/vscode && GEO_TEST_VSIX="$(VSIX)" npm run --silent screenshots
	cp editors/vscode/out/screenshots/vscode-hover.png docs/images/vscode.png
	cp editors/vscode/out/screenshots/neovim-fix.png docs/images/neovim.png
