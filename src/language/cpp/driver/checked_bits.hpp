// Adds a bounds check to `vector<bool>::operator[]`. prelude.hpp includes this in builds for debugging.
//
// With _GLIBCXX_ASSERTIONS, libstdc++ checks the indices of other vectors. But it checks those of
// `vector<bool>` only from version 15.

#include <vector>

#if defined(__GLIBCXX__) && defined(_GLIBCXX_ASSERTIONS) && _GLIBCXX_RELEASE < 15 && !defined(_GLIBCXX_DEBUG)
// A specialisation must be `constexpr` exactly if the library's declaration is.
#ifdef __cpp_lib_constexpr_vector
#define VERDIKT_AS_DECLARED constexpr
#else
#define VERDIKT_AS_DECLARED inline
#endif

template <>
VERDIKT_AS_DECLARED std::vector<bool>::reference std::vector<bool>::operator[](size_type __n) {
    __glibcxx_assert(__n < this->size());
    return begin()[static_cast<difference_type>(__n)];
}

template <>
VERDIKT_AS_DECLARED bool std::vector<bool>::operator[](size_type __n) const {
    __glibcxx_assert(__n < this->size());
    return begin()[static_cast<difference_type>(__n)];
}
#endif
