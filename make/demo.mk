# The main job from end to end. Its files go to build/demo.

demo: ## install missing packages, build, then compile and run an example
	@$(PACKAGES) install build
	@$(MAKE) $(PARALLEL) --silent all
	@mkdir -p $(BUILD)/demo
	@printf '\n== Compile for a Kepler card, and see what the rotates and atomics became\n'
	$(BUILD)/kc -target=sm_30 -explain -o $(BUILD)/demo/ examples/tally.k
	@ls $(BUILD)/demo/*
	@printf '\n== Run on the CPU, with float sums that are the same on every run\n'
	$(BUILD)/kc run examples/tally.k -atomics=reproducible -grid=64 -block=256 \
	    keys=iota:16384 weights=random:16384 sums=zeros:8

.PHONY: demo
