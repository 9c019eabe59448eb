// Adapts testlib.h, the usual library for checkers, to verdikt. verdikt puts this file before the code of
// a C++ checker.

#include <string.h>

// For partial credit, testlib exits with the status `PC_BASE_EXIT_CODE + percent`, so `_pc(0)` would look
// like success. With this type as the base, the status is 0 only for full credit.
struct VerdiktCredit {
    int operator+(int percent) const { return percent >= 100 ? 0 : 1; }
};
#ifndef PC_BASE_EXIT_CODE
#define PC_BASE_EXIT_CODE VerdiktCredit()
#endif

// Returns the `argc` to give to testlib, so that it does not see the checker's own arguments. testlib gets
// the program's name, the three files, and any of its own options that follow them.
inline int verdikt_testlib_count(int argc, char** argv) {
    int visible_count = 4;
    while (visible_count + 1 < argc) {
        const char* option = argv[visible_count];
        bool is_testlib_option = strcmp(option, "--testset") == 0 || strcmp(option, "--group") == 0;
        if (!is_testlib_option) break;
        // Each of these options has a value.
        visible_count += 2;
    }
    return argc < visible_count ? argc : visible_count;
}
