PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test check

run: .venv/app-installed
	$(BIN)/wordshap app $(ARGS)

test: .venv/dev-installed
	$(BIN)/pytest $(ARGS)

# mypy and import-linter need the package under its own name, which a checkout's folder need not have.
check: .venv/dev-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	mkdir -p .venv/typing && ln -sfn "$(CURDIR)" .venv/typing/wordshap
	cd .venv/typing && ../bin/mypy --config-file wordshap/pyproject.toml -p wordshap
	cd .venv/typing && ../bin/lint-imports wordshap/pyproject.toml --no-cache

.venv/app-installed: requirements.txt pyproject.toml
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	sh install.sh $(BIN)/pip
	touch $@

.venv/dev-installed: .venv/app-installed requirements-dev.txt
	$(BIN)/pip install -r requirements-dev.txt
	touch $@
