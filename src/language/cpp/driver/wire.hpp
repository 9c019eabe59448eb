// Reads and writes single values in verdikt's binary format, in which arguments and answers are sent.
//
// A value is a tag byte followed by a body. src/worker/protocol/wire/ specifies the format. values.hpp
// builds on this file to handle whole C++ types. The definitions are in wire.cpp, so that they are
// compiled once with the driver, and not again with every solution.

#ifndef VERDIKT_WIRE_HPP
#define VERDIKT_WIRE_HPP

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace verdikt {

// These are the kinds of message that the driver sends to verdikt.
enum class Frame : char { Ready, Calling, Slow, Answer, Raised, OutOfMemory, TooLarge, Rejected = 8 };
// `Foreign` marks the description of an answer that has no JSON form. nodes.hpp explains `Graph`.
enum class Tag : char { Null, False, True, Int, Float, Text, List, Foreign, Graph };

// Sends a last frame, which says why the call has no answer, and exits.
[[noreturn]] void send_and_exit(Frame frame, std::string_view reason);
// Ends the call because a parameter's type differs from the type in problem.json.
[[noreturn]] void exit_wrong_type();
// Ends the call with the verdict "wrong answer". This is for a problem's *adapter*, which is the user's
// code around the solution.
[[noreturn]] inline void reject(std::string_view reason) { send_and_exit(Frame::Rejected, reason); }

// A short text that stands for a type of problem.json:
//
//     i, d, b   integer, double, boolean     [i        a list of integers
//     s, c      string, character            (i[s)     a tuple of an integer and a list of strings
//     v         no value                     a digit   a node type, such as TreeNode
//     N         NestedInteger
//
// Writing a value with the code "i" never converts it, so "i" is also used where no type is expected.
using TypeCode = const char*;

// Returns the type of a list's items, or of a tuple's first part.
inline TypeCode item_type(TypeCode type_code) {
    return *type_code == '[' || *type_code == '(' ? type_code + 1 : "i";
}

// Takes a pointer to one part in a tuple's type code, and returns the next part.
TypeCode next_tuple_part(TypeCode part);

// Reads the values in a request. Each method ends the call if the next value has another type, or does
// not fit the result.
class Reader {
public:
    explicit Reader(const char* start) : next(start) {}

    Tag peek() const { return static_cast<Tag>(*next); }
    // Reads the start of a list, and returns the number of items that follow.
    std::size_t list();
    std::int64_t integer(std::int64_t min_value, std::int64_t max_value);
    // For these three, an integer must be represented exactly. Other numbers may be rounded, but not to
    // zero or to infinity.
    float as_float();
    double as_double();
    long double as_long_double();
    bool boolean();
    char character();
    std::string_view text();
    // Reads the start of a graph. Sets `flags`, and returns the index of the graph's node type.
    int graph(int& flags);
    // Reads a node's number, and returns that one of `nodes`, or null for a null link.
    void* link(const std::vector<void*>& nodes);

private:
    template <class T>
    T take();
    template <class T>
    T floating_as();
    void expect(Tag tag);

    const char* next;
};

// Returns the nodes of the graph that later arguments refer to, as `p` refers to `root` in `f(root, p)`.
std::vector<void*>& kept_nodes();
// Stores an argument's nodes if its flags ask for that. The nodes are *kept* for later arguments, or
// *watched*, which means that the driver reports whether the answer contains them.
void remember_nodes(const std::vector<void*>& nodes, int flags);
void forget_watched_nodes();

// Numbers the nodes of an answer from 0, in the order in which they are found.
class NodeNumbering {
public:
    explicit NodeNumbering(const void* root);
    NodeNumbering(const NodeNumbering&) = delete;
    ~NodeNumbering();
    // Returns a node's number, and adds the node if it is new. Returns -1 for null.
    std::int64_t number_of(const void* node);
    std::size_t size() const { return nodes.size(); }
    const void* at(std::size_t number) const { return nodes[number]; }

private:
    std::vector<const void*> nodes;
    // This is a hash map. If it were defined here, every solution would have to compile its templates.
    struct NumberMap;
    NumberMap* numbers;
};

// A buffer of encoded values.
class Writer {
public:
    void null();
    void boolean(bool flag);
    // Writes an integer, or converts it if the type code asks for a double.
    void integer(std::int64_t number, TypeCode type_code);
    void floating(double number);
    void text(std::string_view text, Tag tag = Tag::Text);
    // Writes the start of a list. The caller then writes `length` items.
    void list(std::size_t length);
    // Writes the start of a graph. The caller then writes one list for each field of the nodes.
    void graph(int type_index, const NodeNumbering& nodes);
    void append(const Writer& other);
    // Removes the answer that was just written, if it equals the previous repeat's answer.
    void drop_if_repeated();

    std::string bytes;

private:
    void put(Tag tag, const void* body, std::size_t length);

    // These say where the last answer that `drop_if_repeated` kept starts and ends.
    std::size_t kept_start = 0;
    std::size_t kept_end = 0;
};

}  // namespace verdikt

#endif
