# The build that OpenBench asks for: make EXE=PATH [EVALFILE=PATH]. A branch for SPSA sets FEATURES = tune.
EXE = diarch
FEATURES =

CARGO_TARGET_DIR ?= target
SUFFIX = $(if $(filter Windows_NT,$(OS)),.exe)
export DIARCH_EVALFILE = $(if $(EVALFILE),$(if $(filter /%,$(firstword $(EVALFILE)))$(findstring :,$(EVALFILE)),,$(CURDIR)/)$(EVALFILE))

.PHONY: engine
engine:
	cargo build --release --locked --package diarch --features "$(FEATURES)"
	cp "$(CARGO_TARGET_DIR)/release/diarch$(SUFFIX)" "$(patsubst %.exe,%,$(EXE))$(SUFFIX)"
