// Decodes and encodes trees, linked lists and other nodes, for `read` and `write` in values.hpp.
//
// Every structure of nodes is sent as a *graph*. Its nodes are numbered from 0, and node 0 is the root.
// For each field, the graph has one list, or *column*, with an item for each node. A link is the number
// of its target, or -1 for null. For example, the linked list 5 -> 8 has the columns [5, 8] and [1, -1].
//
// A solution may define `TreeNode` and the other classes itself, so a class is recognised by its fields.
// verdikt has a table of node types, and a *row* is an index in that table.

#ifndef VERDIKT_NODES_HPP
#define VERDIKT_NODES_HPP

#include <tuple>
#include <type_traits>
#include <utility>

#include "wire.hpp"

namespace verdikt {

// values.hpp defines these two.
template <class T>
T read(Reader& reader);
template <class T>
void write(Writer& writer, const T& value, TypeCode type_code);

// verdikt generates a specialisation of this struct for each node type. Its static function `fields(node)`
// returns a tuple of references to the node's fields, in the order of the columns. `val` comes first.
template <int row>
struct Row {};
constexpr int max_rows = 16;

// This is true if the class `Node` has all fields of the node type in this row.
template <class Node, int row, class = void>
constexpr bool has_fields_of = false;
template <class Node, int row>
constexpr bool has_fields_of<Node, row, std::void_t<decltype(Row<row>::fields(std::declval<Node&>()))>> = true;

// Turns a row that is known only at run time into a compile-time constant, and calls `use` with it.
// If `Node` lacks the fields of the `wanted` row, this uses another row whose fields it has. Returns
// false, and calls nothing, if there is no such row.
template <class Node, int row = 0, class Use>
bool with_row(int wanted, Use use) {
    if constexpr (row == max_rows) {
        return false;
    } else if constexpr (!has_fields_of<Node, row>) {
        return with_row<Node, row + 1>(wanted, use);
    } else {
        bool used_later_row = row < wanted && with_row<Node, row + 1>(wanted, use);
        if (!used_later_row) use(std::integral_constant<int, row>());
        return true;
    }
}

// Calls `visit(field, index)` for each field of a node.
template <int row, class Node, class Visit>
void for_each_field(const void* node, Visit visit) {
    std::size_t index = 0;
    auto visit_all = [&](auto&... fields) { (visit(fields, index++), ...); };
    std::apply(visit_all, Row<row>::fields(*static_cast<Node*>(const_cast<void*>(node))));
}

template <int row, class Node>
constexpr std::size_t field_count = std::tuple_size_v<decltype(Row<row>::fields(std::declval<Node&>()))>;

// Reads a link, a list of links, or a value. `nodes` are all nodes of the graph.
template <class Field>
void read_field(Reader& reader, Field& field, const std::vector<void*>& nodes) {
    if constexpr (std::is_pointer_v<Field>) {
        field = static_cast<Field>(reader.link(nodes));
    } else if constexpr (std::is_class_v<Field>) {
        field.resize(reader.list());
        for (auto& link : field) verdikt::read_field(reader, link, nodes);
    } else {
        field = verdikt::read<Field>(reader);
    }
}

template <class Field>
void write_field(Writer& writer, const Field& field, NodeNumbering& nodes) {
    if constexpr (std::is_pointer_v<Field>) {
        writer.integer(nodes.number_of(field), "i");
    } else if constexpr (std::is_class_v<Field>) {
        writer.list(field.size());
        for (const auto& link : field) verdikt::write_field(writer, link, nodes);
    } else {
        verdikt::write(writer, field, "i");
    }
}

// Reads a node's `val` and creates the node. The class may have no constructor that takes the value, so
// `read_graph` sets all fields afterwards.
template <class Node>
Node* new_node(Reader& reader) {
    auto value = verdikt::read<decltype(Node::val)>(reader);
    if constexpr (std::is_constructible_v<Node, decltype(value)>) {
        return new Node(value);
    } else {
        return new Node();
    }
}

// Reads a graph. Returns its root, or null if it is empty.
template <class Node>
Node* read_graph(Reader& reader) {
    // An integer stands for one node of an earlier argument.
    if (reader.peek() == Tag::Int) return static_cast<Node*>(reader.link(kept_nodes()));
    int flags;
    int wanted = reader.graph(flags);
    // A link can point to any node, so all nodes are created first, from a look ahead at the first column.
    Reader values = reader;
    std::vector<void*> nodes(values.list());
    for (void*& node : nodes) node = new_node<Node>(values);
    bool is_node_class = with_row<Node>(wanted, [&](auto row) {
        if (row != wanted) exit_wrong_type();
        for (std::size_t column = 0; column < field_count<decltype(row)::value, Node>; column++) {
            reader.list();
            for (void* node : nodes) {
                for_each_field<decltype(row)::value, Node>(node, [&](auto& field, std::size_t index) {
                    if (index == column) verdikt::read_field(reader, field, nodes);
                });
            }
        }
    });
    if (!is_node_class) exit_wrong_type();
    remember_nodes(nodes, flags);
    return nodes.empty() ? nullptr : static_cast<Node*>(nodes[0]);
}

// Writes all nodes that can be reached from `root`. Returns false, and writes nothing, if `Node` is not a
// class of nodes.
template <class Node>
bool write_graph(Writer& writer, const Node* root, TypeCode type_code) {
    if constexpr (!std::is_class_v<Node>) {
        return false;
    } else {
        // The type code of a node type is its row, as a digit. Any other code gives no preference.
        int wanted = *type_code - '0';
        return with_row<Node>(wanted < max_rows ? wanted : 0, [&](auto row) {
            // Writing a link adds its target to `nodes`, if the target is new. A column starts with the number
            // of nodes, which is known only at the end. So each column is collected in a buffer of its own.
            NodeNumbering nodes(root);
            Writer columns[field_count<decltype(row)::value, Node>];
            for (std::size_t number = 0; number < nodes.size(); number++) {
                for_each_field<decltype(row)::value, Node>(nodes.at(number), [&](auto& field, std::size_t index) {
                    verdikt::write_field(columns[index], field, nodes);
                });
            }
            writer.graph(row, nodes);
            for (const Writer& column : columns) {
                writer.list(nodes.size());
                writer.append(column);
            }
        });
    }
}

}  // namespace verdikt

#endif
