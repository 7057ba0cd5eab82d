/* Puts the file model.evenly in flash, 8-byte aligned, as loading in place requires. */
    .section .rodata.model_file, "a"
    .balign 8
    .global model_file, model_file_end
model_file:
    .incbin "model.evenly"
model_file_end:

#ifdef __linux__
    .section .note.GNU-stack, "", %progbits
#endif
