// Defines what wire.hpp declares: the reading and writing of single values in verdikt's binary format.
// Only driver.cpp includes this file.

#include "values.hpp"

#include <cmath>
#include <cstdio>
#include <cstring>
#include <unordered_map>
#include <unordered_set>

namespace verdikt {

constexpr std::size_t max_answer_bytes = 128 << 20;
constexpr std::int64_t no_node = -1;

namespace graph_flag {
// A later argument is one of this graph's nodes, and is sent as that node's number.
constexpr int keep_nodes = 1;
// The answer must not contain any node of this argument.
constexpr int expect_copy = 2;
// The answer must be a node of this argument.
constexpr int expect_original = 4;
// The root of this answer is a node of the input.
constexpr int has_input_root = 8;
// At min_value one node of this answer is a node of the input.
constexpr int has_input_node = 16;
}  // namespace graph_flag

TypeCode next_tuple_part(TypeCode part) {
    // A part is any number of `[`, and then one character.
    part += std::strspn(part, "[");
    bool is_at_end = part[0] == '\0' || part[1] == '\0';
    return is_at_end ? "i" : part + 1;
}

[[noreturn]] static void exit_does_not_fit(const std::string& argument) {
    send_and_exit(Frame::Raised, "the argument " + argument + " does not fit its parameter's type");
}

template <class T>
T Reader::take() {
    T value;
    std::memcpy(&value, next, sizeof value);
    next += sizeof value;
    return value;
}

void exit_wrong_type() {
    send_and_exit(Frame::Raised,
                  "a parameter's type differs from its type in problem.json; correct the solution or problem.json");
}

void Reader::expect(Tag tag) {
    if (take<Tag>() != tag) exit_wrong_type();
}

std::size_t Reader::list() {
    expect(Tag::List);
    return take<std::uint32_t>();
}

std::int64_t Reader::integer(std::int64_t min_value, std::int64_t max_value) {
    expect(Tag::Int);
    auto number = take<std::int64_t>();
    if (number < min_value || number > max_value) exit_does_not_fit(std::to_string(number));
    return number;
}

template <class T>
T Reader::floating_as() {
    if (peek() == Tag::Int) {
        std::int64_t number = integer(INT64_MIN, INT64_MAX);
        auto converted = static_cast<T>(number);
        // Rounding may give 2^63, which cannot be converted back to a 64-bit integer.
        bool is_in_range = converted < -static_cast<T>(INT64_MIN);
        bool is_exact = is_in_range && static_cast<std::int64_t>(converted) == number;
        if (!is_exact) exit_does_not_fit(std::to_string(number));
        return converted;
    }
    expect(Tag::Float);
    auto number = take<double>();
    bool is_too_large = std::isfinite(number) && std::fabs(number) > std::numeric_limits<T>::max();
    bool rounds_to_zero = !is_too_large && number != 0 && static_cast<T>(number) == 0;
    if (is_too_large || rounds_to_zero) {
        char text[32];
        std::snprintf(text, sizeof text, "%g", number);
        exit_does_not_fit(text);
    }
    return static_cast<T>(number);
}

double Reader::as_double() { return floating_as<double>(); }

float Reader::as_float() { return floating_as<float>(); }

long double Reader::as_long_double() { return floating_as<long double>(); }

bool Reader::boolean() {
    bool flag = peek() == Tag::True;
    expect(flag ? Tag::True : Tag::False);
    return flag;
}

char Reader::character() {
    std::string_view bytes = text();
    if (bytes.size() != 1) exit_does_not_fit('"' + std::string(bytes) + '"');
    return bytes[0];
}

std::string_view Reader::text() {
    expect(Tag::Text);
    std::size_t length = take<std::uint32_t>();
    std::string_view bytes(next, length);
    next += length;
    return bytes;
}

int Reader::graph(int& flags) {
    expect(Tag::Graph);
    int type_index = take<char>();
    flags = take<char>();
    return type_index;
}

void* Reader::link(const std::vector<void*>& nodes) {
    std::int64_t number = integer(no_node, INT64_MAX);
    return number == no_node ? nullptr : nodes[static_cast<std::size_t>(number)];
}

std::vector<void*>& kept_nodes() {
    static std::vector<void*> nodes;
    return nodes;
}

// These are the nodes of the current call's arguments that the driver must look for in the answer.
static std::unordered_set<const void*> watched_nodes;
// These flags of the watched argument are copied to the answer.
static int watch_flags = 0;

void remember_nodes(const std::vector<void*>& nodes, int flags) {
    if (flags & graph_flag::keep_nodes) kept_nodes() = nodes;
    watch_flags = flags & (graph_flag::expect_copy | graph_flag::expect_original);
    if (watch_flags) watched_nodes.insert(nodes.begin(), nodes.end());
}

// Swapping with an empty set frees the buckets too, which `clear` would not.
void forget_watched_nodes() { std::unordered_set<const void*>().swap(watched_nodes); }

struct NodeNumbering::NumberMap : std::unordered_map<const void*, std::int64_t> {};

NodeNumbering::NodeNumbering(const void* root) : numbers(new NumberMap) { number_of(root); }

NodeNumbering::~NodeNumbering() { delete numbers; }

std::int64_t NodeNumbering::number_of(const void* node) {
    if (!node) return no_node;
    auto [entry, is_new] = numbers->try_emplace(node, static_cast<std::int64_t>(nodes.size()));
    if (is_new) nodes.push_back(node);
    return entry->second;
}

void Writer::put(Tag tag, const void* body, std::size_t length) {
    if (bytes.size() + length > max_answer_bytes) send_and_exit(Frame::TooLarge, "");
    bytes.push_back(static_cast<char>(tag));
    bytes.append(static_cast<const char*>(body), length);
}

void Writer::null() { put(Tag::Null, "", 0); }

void Writer::boolean(bool flag) { put(flag ? Tag::True : Tag::False, "", 0); }

void Writer::integer(std::int64_t number, TypeCode type_code) {
    if (*type_code == 'd') {
        floating(static_cast<double>(number));
    } else {
        put(Tag::Int, &number, sizeof number);
    }
}

void Writer::floating(double number) { put(Tag::Float, &number, sizeof number); }

void Writer::text(std::string_view text, Tag tag) {
    if (bytes.size() + text.size() > max_answer_bytes) send_and_exit(Frame::TooLarge, "");
    auto length = static_cast<std::uint32_t>(text.size());
    put(tag, &length, sizeof length);
    bytes.append(text);
}

void Writer::list(std::size_t length) {
    auto count = static_cast<std::uint32_t>(length);
    put(Tag::List, &count, sizeof count);
}

void Writer::graph(int type_index, const NodeNumbering& nodes) {
    int flags = watch_flags;
    if (watch_flags) {
        for (std::size_t number = 0; number < nodes.size(); number++) {
            if (watched_nodes.count(nodes.at(number)) == 0) continue;
            flags |= graph_flag::has_input_node;
            if (number == 0) flags |= graph_flag::has_input_root;
        }
    }
    const char header[] = {static_cast<char>(type_index), static_cast<char>(flags)};
    put(Tag::Graph, header, sizeof header);
}

void Writer::append(const Writer& other) {
    if (bytes.size() + other.bytes.size() > max_answer_bytes) send_and_exit(Frame::TooLarge, "");
    bytes += other.bytes;
}

void Writer::drop_if_repeated() {
    std::string_view previous = std::string_view(bytes).substr(kept_start, kept_end - kept_start);
    std::string_view latest = std::string_view(bytes).substr(kept_end);
    if (previous == latest) {
        bytes.resize(kept_end);
    } else {
        kept_start = kept_end;
        kept_end = bytes.size();
    }
}

// This instantiates `read` and `write` for the list types that values.hpp declares as `extern`.
VERDIKT_COMMON_LISTS(template)

}  // namespace verdikt
