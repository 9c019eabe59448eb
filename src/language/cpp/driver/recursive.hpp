// Lets a lambda call itself through C++23's `this auto&& self`, even if the compiler lacks that feature.
//
// verdikt rewrites each such lambda in a solution to:
//
//     VERDIKT_RECURSIVE([&](VERDIKT_this auto&& self, int n) { ... })
//
// If the compiler has the feature, the macros restore the original code. Otherwise `self` becomes an
// ordinary first parameter, and the wrapper `Recursive` supplies it in each call.

#ifndef VERDIKT_RECURSIVE_HPP
#define VERDIKT_RECURSIVE_HPP

#include <utility>

#if defined(__cpp_explicit_this_parameter) || (__clang_major__ >= 19 && __cplusplus > 202002L)
#define VERDIKT_RECURSIVE
#define VERDIKT_this this
#else
#define VERDIKT_RECURSIVE ::verdikt::recursive
#define VERDIKT_this
#endif

namespace verdikt {

// The type of `self`. It cannot be `Recursive`, because the compiler may still be deducing the return type
// of `Recursive::operator()` when it reaches the lambda's own call.
template <class Lambda>
struct Self {
    Lambda& lambda;

    template <class... Arguments>
    decltype(auto) operator()(Arguments&&... arguments) const {
        return lambda(*this, std::forward<Arguments>(arguments)...);
    }
};

// The object that the solution gets in place of the lambda.
template <class Lambda>
struct Recursive {
    mutable Lambda lambda;

    template <class... Arguments>
    decltype(auto) operator()(Arguments&&... arguments) const {
        const Self<Lambda> self{lambda};
        return lambda(self, std::forward<Arguments>(arguments)...);
    }
};

template <class Lambda>
Recursive<Lambda> recursive(Lambda lambda) {
    return {std::move(lambda)};
}

}  // namespace verdikt

#endif
