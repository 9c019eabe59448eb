// Stands in for a lambda's `this auto&& self`, where the compiler has no such thing.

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

// What the lambda calls. It is not the type that others call, whose result may still be undeduced.
template <class Lambda>
struct Self {
    Lambda& lambda;

    template <class... Arguments>
    decltype(auto) operator()(Arguments&&... arguments) const {
        return lambda(*this, std::forward<Arguments>(arguments)...);
    }
};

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
