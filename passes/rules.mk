# The settler's source goes into the compiler as a string.

$(BUILD)/passes/phases/settler.o: $(BUILD)/passes/phases/settle.k.inc

$(BUILD)/passes/phases/settle.k.inc: passes/phases/settle.k
	@mkdir -p $(@D)
	od -An -v -tu1 $< | sed 's/[0-9][0-9]*/&,/g' > $@
