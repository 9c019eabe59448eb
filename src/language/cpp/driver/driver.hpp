// Connects a solution's functions to the driver (driver.cpp), which calls them for verdikt.
//
// The driver is compiled once, so it cannot know a solution's types. verdikt therefore appends generated
// code, the *glue*, to the solution. The glue defines `verdikt::plan`, which has a `Function` for each
// function of the problem. For each call, the driver then:
//
// 1. calls `Function::read_step`, which decodes the arguments into a new `Step`;
// 2. calls `Step::call`, while the clock runs;
// 3. calls `Step::write_result`, which encodes the answer.
//
// The templates here are instantiated again at every edit of a solution, so they are kept small.

#ifndef VERDIKT_DRIVER_HPP
#define VERDIKT_DRIVER_HPP

#include <new>

#include "values.hpp"

namespace verdikt {

// One call of one function. A step holds the arguments and the result, so that creating and destroying
// them is not timed.
class Step {
public:
    virtual ~Step();
    // Calls the function. A constructor stores the new object in `object`, and a method is called on it.
    virtual void call(void*& object) = 0;
    // Returns whether the result refers to data that a later call could change.
    virtual bool returns_borrowed() const = 0;
    virtual void write_result(Writer& writer, TypeCode type_code) = 0;
    // Writes the argument that the function has changed in place.
    virtual void write_argument(Writer& writer, TypeCode type_code) = 0;
};

struct Function {
    // This is the function's name in problem.json.
    const char* name;
    TypeCode returns;
    Step* (*read_step)(Reader&);
};

// Tells the driver what to call. The glue initialises these fields in this order.
struct Plan {
    // This is true if the problem asks for a class with several operations, and not for one function.
    bool is_class;
    // This is the type of the argument that the function changes to give its answer, or null.
    TypeCode in_place;
    // This creates the object if the problem's one function is a method. Otherwise it is null.
    void* (*create)();
    // This is null if the solution has no class.
    void (*destroy)(void*);
    // If `is_class` is true, the first function is the constructor.
    const Function* functions;
    std::size_t count;
};

// The glue defines this variable.
extern const Plan plan;

template <class T>
void* create() { return new T(); }

template <class T>
void destroy(void* object) { delete static_cast<T*>(object); }

// A list of parameter types.
template <class... Params>
struct Takes {};

// The glue finds a function's parameter types with `decltype(params_of(&function))`.
template <class R, class... Params>
Takes<Params...> params_of(R (*)(Params...));
template <class R, class Owner, class... Params>
Takes<Params...> params_of(R (Owner::*)(Params...));
template <class R, class Owner, class... Params>
Takes<Params...> params_of(R (Owner::*)(Params...) const);

// `Slot` and `Maybe` replace `std::tuple` and `std::optional`, which take much longer to compile.
template <std::size_t index, class T>
struct Slot {
    T value;
};

template <class T>
struct Maybe {
    union {
        T value;
    };
    bool is_set = false;

    Maybe() {}
    ~Maybe() {
        if (is_set) value.~T();
    }
};

// The `Step` for one function. `Callee` is a struct in the glue, whose `verdikt_call` forwards to the
// function. `in_place` is the index of the argument that the function changes to give its answer, or -1.
template <class Callee, int in_place, class Params, class Indices>
class StepOf;

template <class Callee, int in_place, class... Params, std::size_t... indices>
class StepOf<Callee, in_place, Takes<Params...>, std::index_sequence<indices...>> final : public Step {
    template <std::size_t index>
    using Param = std::tuple_element_t<index, std::tuple<Params...>>;
    template <std::size_t index>
    using Stored = std::decay_t<Param<index>>;
    // The in-place argument is needed after the call, so the function must not move from it.
    template <std::size_t index>
    using Passed = std::conditional_t<static_cast<int>(index) == in_place, Stored<index>&, Param<index>&&>;
    using Result = std::decay_t<
        decltype(Callee::verdikt_call(std::declval<void*&>(), std::declval<Passed<indices>>()...))>;
    struct Arguments : Slot<indices, Stored<indices>>... {};

    Arguments arguments;
    // `Maybe<void>` is not valid, so a function without a result gets a `bool` that is never set.
    Maybe<std::conditional_t<std::is_void_v<Result>, bool, Result>> result;

    template <std::size_t index>
    Passed<index> argument() {
        return static_cast<Passed<index>>(static_cast<Slot<index, Stored<index>>&>(arguments).value);
    }

public:
    // The braces guarantee that the arguments are read from left to right.
    explicit StepOf([[maybe_unused]] Reader& reader) : arguments{{verdikt::read<Stored<indices>>(reader)}...} {}

    void call(void*& object) override {
        if constexpr (std::is_void_v<Result>) {
            Callee::verdikt_call(object, argument<indices>()...);
        } else {
            ::new (static_cast<void*>(&result.value)) Result(Callee::verdikt_call(object, argument<indices>()...));
            result.is_set = true;
        }
    }

    bool returns_borrowed() const override { return is_borrowed<Result>; }

    void write_result(Writer& writer, TypeCode type_code) override {
        // If the problem expects no value, the answer is null, whatever the function returned.
        if (result.is_set && *type_code != 'v') {
            verdikt::write(writer, result.value, type_code);
        } else {
            writer.null();
        }
    }

    void write_argument([[maybe_unused]] Writer& writer, [[maybe_unused]] TypeCode type_code) override {
        if constexpr (in_place >= 0) verdikt::write(writer, argument<in_place>(), type_code);
    }
};

// Reads the `count` arguments of a call. Any further parameters keep their default values.
template <class Callee, int in_place, std::size_t count, class Params>
Step* read_step(Reader& reader) {
    reader.list();
    return new StepOf<Callee, in_place, Params, std::make_index_sequence<count>>(reader);
}

// The glue uses these aliases, because the solution may have macros such as `#define int long long`.
using Integer = int;
using Long = long long;
using Double = double;
using Boolean = bool;
using Character = char;
using Text = std::string;
template <class T>
using List = std::vector<T>;
// This is the parameter's declared type if that is a number, so that the argument's range is checked.
template <class Declared, class Default>
using NumberOr = std::conditional_t<std::is_arithmetic_v<std::decay_t<Declared>>, Declared, Default>;

}  // namespace verdikt

#endif
