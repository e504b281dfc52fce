// Parses each graph of a file and prints it again with Graphviz's cgraph.
#include <cgraph.h>
#include <stdio.h>

int main(int argc, char **argv) {
    FILE *file = fopen(argv[1], "rb");
    if (!file) return 2;
    for (Agraph_t *graph; (graph = agread(file, NULL)); agclose(graph)) agwrite(graph, stdout);
    return agerrors() != 0;
}
