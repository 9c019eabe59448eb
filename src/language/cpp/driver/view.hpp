// Stands in for a variable-length array inside a lambda, where g++ cannot capture one.

#ifndef VERDIKT_VIEW_HPP
#define VERDIKT_VIEW_HPP

#include <cstddef>
#include <type_traits>

namespace verdikt {

// Indexes as an array of two or more dimensions does. Its last row is a plain pointer.
template <class T, int dimensions>
struct View {
    T* first;
    // How many elements one step spans, in each dimension but the last.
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

// Gives back `bytes`, and compiles only for an array: a name may have come to mean something else, such
// as a vector. No template takes an array of variable length, so that one gets the first of these.
inline std::size_t array_bytes(const volatile void*, std::size_t bytes) { return bytes; }
template <class T, class = std::enable_if_t<!std::is_array_v<T>>>
std::size_t array_bytes(T*, std::size_t) = delete;

// The sizes are those of `array`, `array[0]` and so on, short of an element.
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
