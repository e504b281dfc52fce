// A libFuzzer harness that parses an XML file with Expat.
#include <expat.h>
#include <stdint.h>

static void start(void *user, const XML_Char *name, const XML_Char **attributes) {}
static void end(void *user, const XML_Char *name) {}
static void text(void *user, const XML_Char *text, int length) {}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    XML_Parser parser = XML_ParserCreateNS(NULL, '!');
    XML_SetHashSalt(parser, 1);
    XML_SetElementHandler(parser, start, end);
    XML_SetCharacterDataHandler(parser, text);
    XML_SetParamEntityParsing(parser, XML_PARAM_ENTITY_PARSING_ALWAYS);
    XML_Parse(parser, (const char *)data, (int)size, XML_TRUE);
    XML_ParserFree(parser);
    return 0;
}
