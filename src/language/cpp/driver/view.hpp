// Lets a lambda use a variable-length array, such as `int memo[n][m]`, where g++ cannot capture one.
//
// verdikt rewrites the lambda's capture list to `[&, memo = ::verdikt::view_of(...)]`. The *view* refers to
// the array's memory, and `memo[i][j]` means the same for the view as for the array.

#ifndef VERDIKT_VIEW_HPP
#define VERDIKT_VIEW_HPP

#include <cstddef>
#include <type_traits>

namespace verdikt {

// A view of an array with two or more dimensions. Indexing removes one dimension, and a view with only
// one dimension left is a plain pointer.
template <class T, int dimensions>
struct View {
    T* first;
    // For each dimension except the last, this is the number of elements from one index to the next.
    std::ptrdiff_t strides[dimensions - 1];

    auto operator[](std::ptrdiff_t index) const {
        if constexpr (dimensions == 2) {
            return first + index * strides[0];
        } else {
            View<T, dimensions - 1> row{first + index * strides[0], {}};
            for (int level = 1; level < dimensions - 1; level++) row.strides[level - 1] = strides[level];
            return row;
        }
    }
};

// `array_bytes(&x, sizeof x)` returns the size, but compiles only if `x` is an array. That check is needed
// because the name may refer to something else at this point, such as a vector. A variable-length array
// matches no template, so it uses the first overload.
inline std::size_t array_bytes(const volatile void*, std::size_t bytes) { return bytes; }
template <class T, class = std::enable_if_t<!std::is_array_v<T>>>
std::size_t array_bytes(T*, std::size_t) = delete;

// Creates a view. For `int a[n][m][k]`, the arguments are `&a[0][0][0]` and the sizes in bytes of `a`,
// `a[0]` and `a[0][0]`.
template <class T, class... Sizes>
auto view_of(T* first, std::size_t, Sizes... row_bytes) {
    if constexpr (sizeof...(Sizes) == 0) {
        return first;
    } else {
        return View<T, sizeof...(Sizes) + 1>{first, {static_cast<std::ptrdiff_t>(row_bytes / sizeof(T))...}};
    }
}

}  // namespace verdikt

#endif
