# `make fuzz`: libFuzzer on each parser, under ASan and UBSan. docs/development.md describes it.
FUZZ_TARGETS ?= $(notdir $(wildcard tests/fuzz/seeds/*))
FUZZ_SECONDS ?= 300
FUZZ_CC ?= clang
# A number of runs makes a seeded pass, which starts from the seeds alone.
FUZZ_LIMIT = $(if $(FUZZ_RUNS),-runs=$(FUZZ_RUNS) -seed=1,-max_total_time=$(FUZZ_SECONDS))
FUZZ_CORPUS = $(BUILD)/fuzz/$(if $(FUZZ_RUNS),pass,corpus)/$*

# Only the parsers are built again, with instruments. The rest of the library is as it is.
FUZZED := $(filter src/io/% src/data/%,$(SOURCES)) src/sas/model/expression.c src/sas/model/signature.c src/sas/model/definition.c src/dock/sums.c \
    src/core/lexer.c $(addprefix src/sas/atoms/,chemistry.c neighbours.c molecule.c) src/bind/util/atoms.c \
    src/dock/rotations.c src/bind/util/source.c src/bind/util/rows.c \
    $(addprefix src/bloch/,chebyshev.c misfit.c objective.c refine.c spectrum.c) src/optimise/lbfgs.c \
    $(addprefix src/bind/,bloch/bloch.c bloch/refine.c sas/definition.c util/json.c util/pack.c)
FUZZ_OBJECTS := $(patsubst %.c,$(BUILD)/fuzz/obj/%.o,$(FUZZED) tests/fuzz/fuzz.c)
FUZZ_FLAGS := -O1 -gline-tables-only -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all

.PHONY: fuzz

fuzz:
	@$(PACKAGES_SH) install build adapters run fuzz
	@$(MAKE) $(SUBMAKE_FLAGS) --keep-going $(FUZZ_TARGETS:%=fuzz-%)

# Lua frees late, so leaks are looked for only at the end.
fuzz-%: tests/fuzz/seeds/% $(BUILD)/halo-fuzz $(ADAPTERS)
	@rm -rf $(BUILD)/fuzz/pass/$* && mkdir -p $(FUZZ_CORPUS)
	@HALO_FUZZ=$* UBSAN_OPTIONS=print_stacktrace=1 LSAN_OPTIONS=suppressions=scripts/tools/leaks.supp:print_suppressions=0 \
	    $(BUILD)/halo-fuzz $(FUZZ_LIMIT) -max_len=8192 -timeout=25 \
	    -malloc_limit_mb=512 -detect_leaks=0 -print_funcs=0 -artifact_prefix=$(BUILD)/fuzz/$*- $(FUZZ_CORPUS) $< \
	    2> $(BUILD)/fuzz/$*.log || { grep -av '^#[0-9]' $(BUILD)/fuzz/$*.log; exit 1; }
	@echo "$*: $$(tail -n 1 $(BUILD)/fuzz/$*.log)"

$(BUILD)/fuzz/obj/%.o: %.c
	@mkdir -p $(@D)
	$(call QUIET,CC)$(FUZZ_CC) -std=c11 $(INCLUDES) $(CPPFLAGS) $(FUZZ_FLAGS) -MMD -MP -c $< -o $@

$(BUILD)/halo-fuzz: $(FUZZ_OBJECTS) $(filter-out $(FUZZED:src/%.c=$(BUILD)/obj/%.o),$(LIB_OBJECTS))
	$(call QUIET,LD)$(FUZZ_CC) $(FUZZ_FLAGS) $(LDFLAGS) $^ $(LUA_LIBS) $(LIBS) -o $@

-include $(FUZZ_OBJECTS:.o=.d)
