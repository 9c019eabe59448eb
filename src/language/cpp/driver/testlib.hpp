// Comes before a checker, in case it uses testlib.h.

#include <string.h>

// testlib exits with this base plus the percentage of partial credit, so `_pc(0)` would look like success.
struct VerdiktCredit {
    int operator+(int percent) const { return percent >= 100 ? 0 : 1; }
};
#ifndef PC_BASE_EXIT_CODE
#define PC_BASE_EXIT_CODE VerdiktCredit()
#endif

// How many of the arguments testlib is to see: the three files, and then only its own options.
inline int verdikt_testlib_count(int count, char** words) {
    int seen = 4;
    while (seen + 1 < count && (!strcmp(words[seen], "--testset") || !strcmp(words[seen], "--group"))) seen += 2;
    return count < seen ? count : seen;
}
