// The header that verdikt precompiles, so that C++ solutions compile quickly.
//
// Outside the namespace `verdikt`, it declares only the standard library. So it can also replace
// <bits/stdc++.h> in a solution that has its own `main`, with any version of the C++ standard.

#ifdef VERDIKT_SYMBOLS
#include "checked_bits.hpp"
#endif

#include <bits/stdc++.h>

#if __cplusplus >= 201703L
#include "driver.hpp"
#include "recursive.hpp"
#include "supplied.hpp"
#include "view.hpp"
#endif
