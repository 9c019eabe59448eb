// Decodes arguments as the C++ types that a solution declares, and encodes its results.
//
// `read<T>` and `write<T>` choose a method for the type `T` at compile time. They recognise most classes
// by their members, so that any container works, and so does a solution's own `NestedInteger`.
// driver.hpp calls both functions.

#ifndef VERDIKT_VALUES_HPP
#define VERDIKT_VALUES_HPP

#include <algorithm>
#include <iterator>
#include <limits>
#include <tuple>
#include <type_traits>
#include <utility>

#include "nodes.hpp"

namespace verdikt {

// `has<T, Member>` is true if `Member<T>` is a valid type. `Member` is one of the four aliases below.
template <class T, template <class> class Member, class = void>
constexpr bool has = false;
template <class T, template <class> class Member>
constexpr bool has<T, Member, std::void_t<Member<T>>> = true;

template <class T> using IsIntegerMethod = decltype(std::declval<T>().isInteger());
template <class T> using BeginIterator = decltype(std::begin(std::declval<T&>()));
template <class T> using KeyType = typename T::key_type;
template <class T> using TupleSize = decltype(std::tuple_size<T>::value);

// This is true if a `T` refers to data that it does not own, which may change after the `T` is returned.
// That applies to a pointer, a `string_view`, and any container of those.
template <class T, class = void>
constexpr bool is_borrowed = std::is_pointer_v<T>;
template <class T>
constexpr bool is_borrowed<T, std::void_t<BeginIterator<T>, typename T::value_type>> =
    std::is_same_v<T, std::string_view> || is_borrowed<typename T::value_type>;

template <class T>
T read(Reader& reader) {
    if constexpr (std::is_same_v<T, bool>) {
        return reader.boolean();
    } else if constexpr (std::is_same_v<T, char>) {
        return reader.character();
    } else if constexpr (std::is_integral_v<T>) {
        // An argument is at most a signed 64-bit integer, so wider types use the limits of that type.
        using Limits = std::numeric_limits<std::conditional_t<sizeof(T) < 8, T, std::int64_t>>;
        return static_cast<T>(reader.integer(std::is_signed_v<T> ? Limits::min() : 0, Limits::max()));
    } else if constexpr (std::is_floating_point_v<T>) {
        if constexpr (std::is_same_v<T, float>) {
            return reader.as_float();
        } else if constexpr (std::is_same_v<T, long double>) {
            return reader.as_long_double();
        } else {
            return static_cast<T>(reader.as_double());
        }
    } else if constexpr (std::is_same_v<T, std::string> || std::is_same_v<T, std::string_view>) {
        return T(reader.text());
    } else if constexpr (std::is_pointer_v<T>) {
        return read_graph<std::remove_const_t<std::remove_pointer_t<T>>>(reader);
    } else if constexpr (has<T, IsIntegerMethod>) {
        if (reader.peek() == Tag::Int) return T(verdikt::read<int>(reader));
        T nested;
        std::size_t length = reader.list();
        for (std::size_t index = 0; index < length; index++) nested.add(verdikt::read<T>(reader));
        return nested;
    } else {
        static_assert(has<T, BeginIterator>, "a parameter has a type that problem.json cannot describe");
        T items(reader.list());
        for (auto&& item : items) item = verdikt::read<typename T::value_type>(reader);
        return items;
    }
}

// Writes a value as the type that it really has, so that verdikt can show a wrong answer as it is. The
// expected type only settles what the value leaves open, such as whether an integer stands for a double.
template <class T>
void write(Writer& writer, const T& value, TypeCode type_code) {
    if constexpr (std::is_same_v<T, bool>) {
        writer.boolean(value);
    } else if constexpr (std::is_same_v<T, char>) {
        writer.text({&value, 1});
    } else if constexpr (std::is_integral_v<T>) {
        auto number = static_cast<std::int64_t>(value);
        bool keeps_bits = static_cast<T>(number) == value;
        bool keeps_sign = std::is_signed_v<T> || number >= 0;
        if (keeps_bits && keeps_sign) {
            writer.integer(number, type_code);
        } else {
            writer.text("an integer that does not fit in 64 signed bits", Tag::Foreign);
        }
    } else if constexpr (std::is_floating_point_v<T>) {
        writer.floating(static_cast<double>(value));
    } else if constexpr (std::is_convertible_v<T, std::string_view>) {
        writer.text(value);
    } else if constexpr (std::is_pointer_v<T>) {
        bool is_node = verdikt::write_graph(writer, value, type_code);
        if (!is_node) writer.text("a pointer to something that is not a node", Tag::Foreign);
    } else if constexpr (has<T, IsIntegerMethod>) {
        // The methods of a solution's own `NestedInteger` may not be `const`.
        T& nested = const_cast<T&>(value);
        if (nested.isInteger()) {
            writer.integer(nested.getInteger(), "i");
        } else {
            verdikt::write(writer, nested.getList(), "i");
        }
    } else if constexpr (has<T, KeyType>) {
        writer.text("a set or a map", Tag::Foreign);
    } else if constexpr (has<T, BeginIterator>) {
        writer.list(std::size(value));
        TypeCode element = item_type(type_code);
        for (const auto& item : value) verdikt::write<typename T::value_type>(writer, item, element);
    } else if constexpr (has<T, TupleSize>) {
        writer.list(std::tuple_size_v<T>);
        TypeCode part = item_type(type_code);
        auto write_part = [&](const auto& item) {
            verdikt::write(writer, item, part);
            if (*type_code == '(') part = next_tuple_part(part);
        };
        std::apply([&](const auto&... items) { (write_part(items), ...); }, value);
    } else {
        writer.text("a value of a type that problem.json cannot describe", Tag::Foreign);
    }
}

#define VERDIKT_LIST(prefix, Item)                                   \
    prefix std::vector<Item> read<std::vector<Item>>(Reader&);       \
    prefix void write<std::vector<Item>>(Writer&, const std::vector<Item>&, TypeCode);

// `read` and `write` for these common types are compiled once, in wire.cpp. The prefix `extern template`
// stops each solution from compiling them again.
#define VERDIKT_COMMON_LISTS(prefix)          \
    VERDIKT_LIST(prefix, int)                 \
    VERDIKT_LIST(prefix, long long)           \
    VERDIKT_LIST(prefix, std::string)         \
    VERDIKT_LIST(prefix, std::vector<int>)    \
    VERDIKT_LIST(prefix, std::vector<char>)

VERDIKT_COMMON_LISTS(extern template)

}  // namespace verdikt

#endif
