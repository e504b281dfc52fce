// Ends by an exception, in the way that its standard input names.
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <stdexcept>
#include <thread>

static void harmless() { throw 1; }
static void culprit() { throw std::runtime_error("bad"); }
static void rethrow() { try { culprit(); } catch (...) { throw; } }
static void wrap() { try { rethrow(); } catch (std::exception &) { throw std::logic_error("worse"); } }
static void give_up() { try { culprit(); } catch (...) { abort(); } }

int main() {
    char how[64] = "";
    scanf("%63s", how);
    try { harmless(); } catch (int) {}
    if (!strcmp(how, "plain")) culprit();
    if (!strcmp(how, "rethrow")) rethrow();
    if (!strcmp(how, "wrap")) wrap();
    if (!strcmp(how, "thread")) std::thread(wrap).join();
    if (!strcmp(how, "abort")) give_up();
}
