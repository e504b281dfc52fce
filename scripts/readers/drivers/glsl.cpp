// Parses and checks a fragment shader with glslang.
#include "input.h"
#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <string>

static bool parse(const char *source) {
    glslang::TShader shader(EShLangFragment);
    shader.setStrings(&source, 1);
    return shader.parse(GetDefaultResources(), 100, false, EShMsgDefault);
}

int main(int argc, char **argv) {
    glslang::InitializeProcess();
    // Each version's built-ins take long to set up, so that is done once, before the processes fork.
    for (auto version : {"100", "110", "120", "130", "140", "150", "300 es", "310 es", "320 es", "330", "400",
                         "410", "420", "430", "440", "450", "460"})
        parse((std::string("#version ") + version + "\n").c_str());
    __AFL_INIT();
    size_t size;
    return !parse(read_input(argv[1], &size));
}
