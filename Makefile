PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed
IMAGE ?= localhost/intel-k8s:dev
BUILDER ?= $(firstword $(shell command -v docker; command -v podman; command -v buildah) docker)

.PHONY: run test lint fuzz bench soak stubs docs deploy demo image binary

run: $(INSTALLED)
	@$(BIN)/intel-k8s scan
	@echo
	@$(BIN)/intel-k8s scan --sample sgx-server

# A file's tests share their servers. Much of their time is waiting, so three files keep two cores busy.
test: $(INSTALLED)
	$(BIN)/pytest --numprocesses=3 --dist=loadfile --no-loadscope-reorder $(ARGS)

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

fuzz: $(INSTALLED)
	$(BIN)/pip install --quiet --disable-pip-version-check atheris==3.0.0
	$(BIN)/python -m tests.fuzz $(ARGS)

bench: $(INSTALLED)
	$(BIN)/python -m tests.benchmarks $(ARGS)

soak: $(INSTALLED)
	$(BIN)/python -m tests.faults.soak $(ARGS)

stubs: $(INSTALLED)
	$(BIN)/python -m grpc_tools.protoc -I. --python_out=. --pyi_out=. $$(find intel_k8s -name '*.proto')

docs: $(INSTALLED)
	$(BIN)/python docs/make_reference.py > docs/reference.md

deploy: $(INSTALLED)
	$(BIN)/python deploy/generator

demo: $(INSTALLED)
	@$(BIN)/python -m tests.e2e.demo

image:
	$(BUILDER) build --file Containerfile --tag $(IMAGE) $(if $(BASE_IMAGE),--build-arg BASE_IMAGE=$(BASE_IMAGE)) .

binary: build/runtime
	build/tools/bin/python entrypoints/binary/build.py append build/runtime intel_k8s dist/intel-k8s

build/runtime: requirements.txt $(wildcard entrypoints/binary/*.*)
	$(PYTHON) -m venv --clear build/tools
	build/tools/bin/pip install --quiet --disable-pip-version-check -r requirements.txt -r entrypoints/binary/requirements.txt
	build/tools/bin/python entrypoints/binary/build.py runtime $@

$(INSTALLED): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev]'
	@touch $@
