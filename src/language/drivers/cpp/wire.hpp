// Values on the wire. What needs no template is compiled once, in wire.cpp, and not in every solution.

#ifndef VERDIKT_WIRE_HPP
#define VERDIKT_WIRE_HPP

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace verdikt {

enum class Frame : char { Ready, Calling, Slow, Answer, Raised, OutOfMemory, TooLarge };
enum class Tag : char { Null, False, True, Int, Float, Text, List, Foreign };

// Sends a last frame, and exits.
[[noreturn]] void give_up(Frame frame, std::string_view reason);

// A type of problem.json: a letter, `[` and a shape for a list, or shapes in parentheses.
using Shape = const char*;

inline Shape element_of(Shape shape) { return *shape == '[' || *shape == '(' ? shape + 1 : "i"; }

// The shape that follows this one in a tuple's.
Shape after(Shape part);

// It ends the call if a value is not what the parameter's type asks for.
class Reader {
public:
    explicit Reader(const char* start) : next(start) {}

    Tag peek() const { return static_cast<Tag>(*next); }
    bool skip_null();
    // Enters a list, and returns its length.
    std::size_t list();
    std::int64_t integer(std::int64_t least, std::int64_t most);
    double floating();
    bool boolean();
    char character();
    std::string_view text();

    // Where a node that is given by its value is looked up.
    void* last_tree = nullptr;

private:
    template <class T>
    T take();
    void expect(Tag tag);

    const char* next;
};

class Writer {
public:
    void null();
    void boolean(bool flag);
    void integer(std::int64_t number, Shape shape);
    void floating(double number);
    void text(std::string_view text, Tag tag = Tag::Text);
    void list(std::size_t length);
    void drop_if_repeated();

    std::string bytes;

private:
    void put(Tag tag, const void* body, std::size_t length);

    // Where the last answer that was kept starts and ends.
    std::size_t kept_start = 0, kept_end = 0;
};

}  // namespace verdikt

#endif
