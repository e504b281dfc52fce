// Parses a TOML document with toml++, and prints it again.
#include <iostream>
#include <toml++/toml.h>

int main(int argc, char **argv) {
    try {
        std::cout << toml::parse_file(argv[1]);
    } catch (const toml::parse_error &error) {
        std::cerr << error;
        return 1;
    }
}
