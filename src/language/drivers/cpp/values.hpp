// Reads and writes whatever types a solution declares. Nodes are known by their members, so that a
// solution's own will do.

#ifndef VERDIKT_VALUES_HPP
#define VERDIKT_VALUES_HPP

#include <algorithm>
#include <iterator>
#include <limits>
#include <tuple>
#include <type_traits>
#include <utility>

#include "wire.hpp"

namespace verdikt {

template <class T, template <class> class Member, class = void>
constexpr bool has = false;
template <class T, template <class> class Member>
constexpr bool has<T, Member, std::void_t<Member<T>>> = true;

template <class T> using Left = decltype(std::declval<T>()->left);
template <class T> using Next = decltype(std::declval<T>()->next);
template <class T> using IsInteger = decltype(std::declval<T>().isInteger());
template <class T> using Items = decltype(std::begin(std::declval<T&>()));
template <class T> using Keys = typename T::key_type;
template <class T> using Parts = decltype(std::tuple_size<T>::value);

template <class T>
T read(Reader& reader);
template <class T>
void write(Writer& writer, const T& value, Shape shape);

template <class Node>
Node* new_node(Reader& reader) {
    auto value = verdikt::read<decltype(Node::val)>(reader);
    if constexpr (std::is_constructible_v<Node, decltype(value)>) {
        return new Node(value);
    } else {
        Node* node = new Node();
        node->val = value;
        return node;
    }
}

// The links up to the last that is not empty. Sharing a subtree is fine, so a cycle is known only
// by its size.
template <class Node>
bool level_order(Node* root, std::vector<const void*>& links) {
    constexpr std::size_t most_nodes = 2'000'000;
    links.push_back(root);
    for (std::size_t index = 0; index < links.size(); index++) {
        auto node = static_cast<const Node*>(links[index]);
        if (node) links.insert(links.end(), {node->left, node->right});
        if (links.size() > 2 * most_nodes) return false;
    }
    while (!links.empty() && !links.back()) links.pop_back();
    return true;
}

template <class Node>
Node* read_tree(Reader& reader) {
    std::vector<const void*> nodes;
    auto at = [&](std::size_t index) { return static_cast<Node*>(const_cast<void*>(nodes[index])); };
    if (reader.peek() == Tag::Int) {
        auto wanted = verdikt::read<decltype(Node::val)>(reader);
        verdikt::level_order(static_cast<Node*>(reader.last_tree), nodes);
        for (std::size_t index = 0; index < nodes.size(); index++) {
            if (at(index) && at(index)->val == wanted) return at(index);
        }
        return nullptr;
    }
    for (std::size_t slot = 0, slots = reader.list(); slot < slots; slot++) {
        if (reader.skip_null()) continue;
        Node* node = new_node<Node>(reader);
        node->left = node->right = nullptr;
        if (slot > 0) (slot % 2 ? at((slot - 1) / 2)->left : at((slot - 1) / 2)->right) = node;
        nodes.push_back(node);
    }
    if (nodes.empty()) return nullptr;
    reader.last_tree = at(0);
    return at(0);
}

template <class Node>
void write_tree(Writer& writer, Node* root) {
    std::vector<const void*> links;
    if (!verdikt::level_order(root, links)) {
        return writer.text("a tree with a cycle, or over 2 million nodes", Tag::Foreign);
    }
    writer.list(links.size());
    for (const void* link : links) {
        link ? verdikt::write(writer, static_cast<const Node*>(link)->val, "i") : writer.null();
    }
}

template <class Node>
Node* read_linked_list(Reader& reader) {
    Node *head = nullptr, **end = &head;
    for (std::size_t left = reader.list(); left > 0; left--) {
        *end = new_node<Node>(reader);
        end = &(*end)->next;
    }
    *end = nullptr;
    return head;
}

template <class Node>
void write_linked_list(Writer& writer, Node* head) {
    std::size_t length = 0;
    // Floyd's method: in a cycle, some node is also the one half as far along.
    for (Node *node = head, *behind = head; node; node = node->next) {
        if (length > 0 && node == behind) return writer.text("a linked list with a cycle", Tag::Foreign);
        if (++length % 2 == 0) behind = behind->next;
    }
    writer.list(length);
    for (Node* node = head; node; node = node->next) verdikt::write(writer, node->val, "i");
}

template <class T>
T read(Reader& reader) {
    if constexpr (std::is_same_v<T, bool>) {
        return reader.boolean();
    } else if constexpr (std::is_same_v<T, char>) {
        return reader.character();
    } else if constexpr (std::is_integral_v<T>) {
        using Limits = std::numeric_limits<std::conditional_t<sizeof(T) < 8, T, std::int64_t>>;
        return static_cast<T>(reader.integer(std::is_signed_v<T> ? Limits::min() : 0, Limits::max()));
    } else if constexpr (std::is_floating_point_v<T>) {
        return static_cast<T>(reader.floating());
    } else if constexpr (std::is_same_v<T, std::string> || std::is_same_v<T, std::string_view>) {
        return T(reader.text());
    } else if constexpr (has<T, Left>) {
        return read_tree<std::remove_const_t<std::remove_pointer_t<T>>>(reader);
    } else if constexpr (has<T, Next>) {
        return read_linked_list<std::remove_const_t<std::remove_pointer_t<T>>>(reader);
    } else if constexpr (has<T, IsInteger>) {
        if (reader.peek() == Tag::Int) return T(verdikt::read<int>(reader));
        T nested;
        for (std::size_t left = reader.list(); left > 0; left--) nested.add(verdikt::read<T>(reader));
        return nested;
    } else {
        static_assert(has<T, Items>, "a parameter has a type that problem.json cannot describe");
        T items(reader.list());
        for (auto&& item : items) item = verdikt::read<typename T::value_type>(reader);
        return items;
    }
}

// It is written as it is, whatever the shape asks for.
template <class T>
void write(Writer& writer, const T& value, Shape shape) {
    if constexpr (std::is_same_v<T, bool>) {
        writer.boolean(value);
    } else if constexpr (std::is_same_v<T, char>) {
        writer.text({&value, 1});
    } else if constexpr (std::is_integral_v<T>) {
        auto number = static_cast<std::int64_t>(value);
        if (static_cast<T>(number) == value && (number >= 0 || std::is_signed_v<T>)) {
            writer.integer(number, shape);
        } else {
            writer.text("an integer beyond 64 signed bits", Tag::Foreign);
        }
    } else if constexpr (std::is_floating_point_v<T>) {
        writer.floating(static_cast<double>(value));
    } else if constexpr (std::is_convertible_v<T, std::string_view>) {
        writer.text(value);
    } else if constexpr (has<T, Left>) {
        verdikt::write_tree(writer, value);
    } else if constexpr (has<T, Next>) {
        verdikt::write_linked_list(writer, value);
    } else if constexpr (has<T, IsInteger>) {
        T& nested = const_cast<T&>(value);
        if (nested.isInteger()) return writer.integer(nested.getInteger(), "i");
        verdikt::write(writer, nested.getList(), "i");
    } else if constexpr (has<T, Keys>) {
        writer.text("a set or a map", Tag::Foreign);
    } else if constexpr (has<T, Items>) {
        writer.list(std::size(value));
        Shape element = element_of(shape);
        for (const auto& item : value) verdikt::write<typename T::value_type>(writer, item, element);
    } else if constexpr (has<T, Parts>) {
        writer.list(std::tuple_size_v<T>);
        Shape part = element_of(shape);
        auto write_part = [&](const auto& item) {
            verdikt::write(writer, item, part);
            if (*shape == '(') part = after(part);
        };
        std::apply([&](const auto&... items) { (write_part(items), ...); }, value);
    } else {
        writer.text("a value of a type that problem.json cannot describe", Tag::Foreign);
    }
}

#define VERDIKT_LIST(prefix, Item)                                   \
    prefix std::vector<Item> read<std::vector<Item>>(Reader&);       \
    prefix void write<std::vector<Item>>(Writer&, const std::vector<Item>&, Shape);

// These are compiled once, with the driver.
#define VERDIKT_COMMON_LISTS(prefix)          \
    VERDIKT_LIST(prefix, int)                 \
    VERDIKT_LIST(prefix, long long)           \
    VERDIKT_LIST(prefix, std::string)         \
    VERDIKT_LIST(prefix, std::vector<int>)    \
    VERDIKT_LIST(prefix, std::vector<char>)

VERDIKT_COMMON_LISTS(extern template)

}  // namespace verdikt

#endif
