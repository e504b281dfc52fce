/* Recursive-descent readers of JSON and XML, whose one fault is that they have no depth limit.
 * Usage: recursive_reader json|xml FILE */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char text[(1 << 21) + 1];
static const char *at = text;

static void skip_space(void) { at += strspn(at, " \t\r\n"); }

static int eat(const char *token) {
    skip_space();
    if (strncmp(at, token, strlen(token)) != 0) return 0;
    at += strlen(token);
    return 1;
}

static void expect(const char *token) {
    if (!eat(token)) exit(1);
}

static void skip_past(const char *token) {
    if (!(at = strstr(at, token))) exit(1);
    at += strlen(token);
}

/* Copies a name or a number, as far as it fits. */
static void read_word(char *word, size_t size, const char *stops) {
    size_t length = strcspn(at, stops);
    if (length == 0) exit(1);
    snprintf(word, size, "%.*s", (int)length, at);
    at += length;
}

static void json_string(void) {
    for (; *at != '"'; at++)
        if (!*at || (*at == '\\' && !*++at)) exit(1);
    at++;
}

static void json_value(void) {
    char word[128];
    if (eat("\"")) {
        json_string();
    } else if (eat("[")) {
        if (eat("]")) return;
        do json_value();
        while (eat(","));
        expect("]");
    } else if (eat("{")) {
        if (eat("}")) return;
        do {
            expect("\"");
            json_string();
            expect(":");
            json_value();
        } while (eat(","));
        expect("}");
    } else {
        read_word(word, sizeof word, ",]} \t\r\n");
    }
}

/* Passes over text, comments, instructions and declarations, up to the next tag. */
static void xml_next_tag(void) {
    for (skip_past("<"); *at == '!' || *at == '?'; skip_past("<"))
        skip_past(eat("!--") ? "-->" : eat("![CDATA[") ? "]]>" : *at == '?' ? "?>" : ">");
}

static void xml_element(void) {
    char name[128];
    read_word(name, sizeof name, "/> \t\r\n");
    skip_past(">");
    if (at[-2] == '/') return;
    for (xml_next_tag(); !eat("/"); xml_next_tag()) xml_element();
    expect(name);
    skip_past(">");
}

int main(int argc, char **argv) {
    FILE *file = argc == 3 ? fopen(argv[2], "rb") : NULL;
    if (!file || fread(text, 1, sizeof text - 1, file) == 0) return 2;
    if (strcmp(argv[1], "json") == 0) {
        json_value();
    } else {
        xml_next_tag();
        xml_element();
    }
    return 0;
}
