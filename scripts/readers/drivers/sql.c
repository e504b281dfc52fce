// Runs each statement with SQLite on a database in memory, and goes on after an error.
#include <string.h>

#include "input.h"
#include "sqlite3.h"

static int interrupt(void *unused) { return 1; }

int main(int argc, char **argv) {
    sqlite3 *database;
    size_t size;
    const char *text = read_input(argv[1], &size);
    if (sqlite3_open(":memory:", &database)) return 1;
    // Then neither ATTACH nor VACUUM INTO can make a file.
    sqlite3_limit(database, SQLITE_LIMIT_ATTACHED, 0);
    sqlite3_progress_handler(database, 100000, interrupt, NULL);
    for (const char *at = text, *next; at && *at; at = next) {
        sqlite3_stmt *statement;
        if (sqlite3_prepare_v2(database, at, -1, &statement, &next)) next = strchr(at + 1, ';');
        while (sqlite3_step(statement) == SQLITE_ROW) {}
        sqlite3_finalize(statement);
    }
    return 0;
}
