/* Code whose blocks are hard to find, and data that is easy to take for code. It is also C++. */
#include <stdio.h>
#include <stdlib.h>

volatile int sink;

#define CASE(n) case n: sink = sink * (n + 3) + n; if (sink == 77 * n) puts(#n); break;
#define APART __attribute__((noinline))

/* The table's address is loaded once, before the loop. */
APART void by_table(const unsigned char *text) {
    for (; *text; text++) {
        switch (*text) {
            CASE(1) CASE(2) CASE(3) CASE(4) CASE(5) CASE(6) CASE(7) CASE(9)
            case 8: abort();
        }
        switch (sink) { CASE(11) CASE(12) CASE(13) CASE(14) CASE(15) CASE(16) }
    }
}

APART int by_computed_goto(const unsigned char *code) {
    static void *const labels[] = {&&add, &&twice, &&print, &&stop};
    goto *labels[*code++ & 3];
add:
    sink += 1;
    goto *labels[*code++ & 3];
twice:
    sink *= 2;
    goto *labels[*code++ & 3];
print:
    printf("%d\n", sink);
    goto *labels[*code++ & 3];
stop:
    return sink;
}

#ifdef __cplusplus
APART void may_throw(int value) {
    if (value == 3) throw 1;
    if (value == 4) throw 'c';
}

APART void by_exception(int value) {
    try {
        may_throw(value);
    } catch (int) {
        if (sink) puts("int");
    } catch (char) {
        if (sink) puts("char");
    }
}
#endif

/* Each datum would decode as conditional jumps, and the last jump skips a prefix. */
__asm__(".text\n"
        "with_data: .cfi_startproc\n"
        "  lea data_after_call(%rip), %rax\n"
        "  test %edi, %edi; jz 1f\n"
        "  call abort@PLT\n"
        "data_after_call: .fill 8, 2, 0x0074\n"
        "1: jmp 2f\n"
        "data_after_jump: .fill 8, 2, 0x0074\n"
        "2: test %esi, %esi; jz data_inside_instruction\n"
        "  .byte 0xf0\n"
        "data_inside_instruction: incl (%rdx)\n"
        "  ret; .cfi_endproc\n"
        "data_outside_function: .fill 8, 2, 0x0074\n");

int main(int argc, char **argv) {
    by_table((const unsigned char *)argv[0]);
#ifdef __cplusplus
    by_exception(argc);
#endif
    return by_computed_goto((const unsigned char *)argv[argc - 1]);
}
