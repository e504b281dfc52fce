/* An interpreter of tests/described/descriptions/Calc.g4, with one bug: the remainder of a negated
   string reads through a null pointer. It exits with 1 on a syntax error. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DEEPEST = 200 };

typedef struct {
    int is_text;
    const char *text;
    unsigned long number;
} Value;

static char source[1 << 20];
static const char *at = source;
static Value variables[128];
static int depth;

static Value sum(void);
static void statement(void);

static void skip(void) {
    while (isspace((unsigned char)*at) || !strncmp(at, "--", 2)) at += *at == '-' ? strcspn(at, "\n") : 1;
}

static size_t name_length(void) {
    skip();
    return islower((unsigned char)*at) ? strspn(at, "abcdefghijklmnopqrstuvwxyz0123456789_") : 0;
}

static int eat(const char *token) {
    size_t length = strlen(token), name = name_length();
    if (strncmp(at, token, length) || (name && name != length)) return 0;
    at += length;
    return 1;
}

static void require(int holds) {
    if (!holds) exit(1);
}

static Value *variable(void) {
    size_t length = name_length();
    require(length > 0);
    at += length;
    return &variables[(int)*(at - length)];
}

static Value operand(void) {
    Value value = {0};
    require(++depth < DEEPEST);
    if (eat("-")) {
        value = operand();
        value.number = -value.number;
        value.text = NULL;
    } else if (eat("(")) {
        value = sum();
        require(eat(")"));
    } else if (eat("\"")) {
        value = (Value){.is_text = 1, .text = at};
        at += strcspn(at, "\"");
        require(*at++ == '"');
    } else if (isdigit((unsigned char)*at)) {
        value.number = strtoul(at, (char **)&at, 10);
    } else {
        value = *variable();
    }
    depth--;
    return value;
}

static Value product(void) {
    Value left = operand();
    while (eat("*") || eat("/") || eat("%")) {
        char sign = at[-1];
        unsigned long right = operand().number;
        if (sign == '%' && left.is_text) left.number = *(const volatile char *)left.text;
        left = (Value){.number = sign == '*' || !right ? left.number * right : left.number / right};
    }
    return left;
}

static Value sum(void) {
    Value left = product();
    while (eat("+") || eat("-")) left = (Value){.number = left.number + product().number};
    return left;
}

static void block(void) {
    require(eat("{") && ++depth < DEEPEST);
    while (!eat("}")) statement();
    depth--;
}

static void statement(void) {
    if (eat("let")) {
        Value *place = variable();
        require(eat("="));
        *place = sum();
        require(eat(";"));
    } else if (eat("print")) {
        do sum(); while (eat(","));
        require(eat(";"));
    } else {
        int is_if = eat("if");
        require(is_if || eat("repeat"));
        is_if ? sum() : operand();
        block();
        if (is_if && eat("else")) block();
    }
}

int main(int count, char **arguments) {
    FILE *file = count > 1 ? fopen(arguments[1], "rb") : NULL;
    require(file != NULL);
    fread(source, 1, sizeof source - 2, file);
    while (skip(), *at) statement();
    return 0;
}
