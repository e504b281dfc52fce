// Loads each document of a YAML stream with libyaml, and writes it out again.
#include <stdio.h>
#include <yaml.h>

int main(int argc, char **argv) {
    FILE *file = argc > 1 ? fopen(argv[1], "rb") : NULL;
    yaml_parser_t parser;
    yaml_emitter_t emitter;
    if (!file || !yaml_parser_initialize(&parser) || !yaml_emitter_initialize(&emitter)) return 2;
    yaml_parser_set_input_file(&parser, file);
    yaml_emitter_set_output_file(&emitter, stdout);
    for (;;) {
        yaml_document_t document;
        if (!yaml_parser_load(&parser, &document)) {
            fprintf(stderr, "%s\n", parser.problem ? parser.problem : "out of memory");
            return 1;
        }
        int is_last = !yaml_document_get_root_node(&document);
        if (!yaml_emitter_dump(&emitter, &document)) return 1;
        if (is_last) return 0;
    }
}
