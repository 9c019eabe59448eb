// The C++ *driver*: receives inputs from verdikt, calls a solution, and sends back the answers.
//
// This file has `main`. It is compiled once, and linked with every solution that is a function or a
// class. It finds the solution's functions in `verdikt::plan`, which driver.hpp explains.
//
// The driver reads *requests* from one pipe, and writes *frames* (messages) to another. A request holds
// the arguments of one or more calls, and says how often to repeat each call. src/worker/protocol/
// specifies both formats.

#include "driver.hpp"

#include <cxxabi.h>
#include <poll.h>
#include <pthread.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <cstdio>
#include <cstring>
#include <iostream>
#include <memory>

#include "heap.hpp"
#include "trace.hpp"
// This source file is included, so that building the driver takes only one run of the compiler.
#include "wire.cpp"

namespace verdikt {

Step::~Step() = default;

namespace {

using Clock = std::chrono::steady_clock;

constexpr int request_fd = 3;
constexpr int reply_fd = 4;
// This is the same pipe as stdout and stderr.
constexpr int marker_fd = 5;
// These bytes follow each call's printed output, so that verdikt knows which call printed what.
constexpr std::string_view marker{"\xFF\xC0verdikt\x00\xC1\xFE", 12};
// After a call that takes this long, the driver drops the rest of the request.
constexpr std::chrono::milliseconds slow_call{1};
// This request flag asks for the frame `Calling` just before the call starts.
constexpr char announce_flag = 1;
// This is enough for any batch of calls. A buffer that grew would leave holes in the heap, and those
// change how long `free` takes in the solution.
constexpr std::size_t request_buffer_bytes = 256 << 10;
constexpr std::size_t max_message_length = 1000;

void write_all(int fd, std::string_view bytes) {
    while (!bytes.empty()) {
        ssize_t count = ::write(fd, bytes.data(), bytes.size());
        if (count < 0 && errno != EINTR) _exit(1);
        if (count > 0) bytes.remove_prefix(static_cast<std::size_t>(count));
    }
}

// Reads from the request pipe. Returns false if verdikt has closed the pipe.
bool read_all(void* destination, std::size_t length) {
    char* next = static_cast<char*>(destination);
    char* end = next + length;
    while (next < end) {
        ssize_t count = ::read(request_fd, next, static_cast<std::size_t>(end - next));
        if (count == 0 || (count < 0 && errno != EINTR)) return false;
        if (count > 0) next += count;
    }
    return true;
}

template <class T>
std::string_view bytes_of(const T& value) {
    return {reinterpret_cast<const char*>(&value), sizeof value};
}

// Sends a frame. `measurements` are the time and the memory that start an answer's body. This function
// allocates nothing, so it also works when memory has run out.
void send(Frame frame, std::string_view body = "", std::string_view measurements = "") {
    char header[32];
    auto length = static_cast<std::uint32_t>(1 + measurements.size() + body.size());
    std::size_t filled = bytes_of(length).copy(header, sizeof length);
    header[filled++] = static_cast<char>(frame);
    filled += measurements.copy(header + filled, sizeof header - filled);
    write_all(reply_fd, {header, filled});
    write_all(reply_fd, body);
}

// Returns the number in an environment variable, or 0 if the variable is not set.
std::int64_t env_number(const char* name) {
    const char* text = std::getenv(name);
    return text ? std::atoll(text) : 0;
}

// Replaces the handler of `std::terminate`, and tells verdikt what the solution threw.
[[noreturn]] void on_uncaught_exception() {
    heap::stop_measuring();
    write_trace("");
    const std::type_info* type = abi::__cxa_current_exception_type();
    if (!type) send_and_exit(Frame::Raised, "it called std::terminate");
    const char* name = abi::__cxa_demangle(type->name(), nullptr, nullptr, nullptr);
    std::string reason = std::string("it threw ") + (name ? name : type->name());
    try {
        throw;
    } catch (const std::bad_array_new_length&) {
        reason += ": an array's length is negative, or far too large";
    } catch (const std::bad_alloc&) {
        send_and_exit(Frame::OutOfMemory, "");
    } catch (const std::exception& exception) {
        reason += ": " + std::string(exception.what()).substr(0, max_message_length);
    } catch (...) {
        // Other exceptions have no message, so the reason gives only their type.
    }
    send_and_exit(Frame::Raised, reason);
}

// One call of one of the solution's functions.
struct Operation {
    const Function* function;
    std::unique_ptr<Step> step;
    // This is true if the next operation could change the result, so that it must be encoded at once.
    bool must_encode_now;
    std::unique_ptr<Writer> encoded_result;

    // Sets `encoded_result`, and returns how long that took.
    Clock::duration encode_now() {
        Clock::time_point start = Clock::now();
        heap::without_measuring([&] {
            encoded_result = std::make_unique<Writer>();
            step->write_result(*encoded_result, function->returns);
        });
        return Clock::now() - start;
    }
};

const Function* find_method(std::string_view name) {
    auto has_name = [&](const Function& function) { return name == function.name; };
    // The first function is the constructor.
    return std::find_if(plan.functions + 1, plan.functions + plan.count, has_name);
}

// One copy of an input. If the problem asks for a function, there is one operation. If it asks for a
// class, the operations are a call of the constructor, and then calls of the new object's methods.
struct InputCopy {
    std::vector<Operation> operations;
    // This is the object of the solution's class, if there is such a class.
    void* object = nullptr;

    explicit InputCopy(Reader& reader) {
        if (plan.is_class) {
            // The input is a list of two lists: the names of the operations, and their arguments.
            reader.list();
            read_operation_names(reader);
            reader.list();
        } else {
            operations.resize(1);
            operations[0].function = plan.functions;
        }
        for (Operation& operation : operations) {
            operation.step.reset(operation.function->read_step(reader));
            operation.must_encode_now = plan.is_class && operation.step->returns_borrowed();
        }
    }

    void read_operation_names(Reader& reader) {
        operations.resize(reader.list());
        for (std::size_t index = 0; index < operations.size(); index++) {
            std::string_view name = reader.text();
            operations[index].function = index == 0 ? plan.functions : find_method(name);
        }
    }

    // Runs the operations. Returns the time that was spent on encoding, which is not the solution's time.
    Clock::duration run() {
        Clock::duration encoding_time{};
        if (plan.create) object = plan.create();
        for (Operation& operation : operations) {
            operation.step->call(object);
            if (operation.must_encode_now) encoding_time += operation.encode_now();
        }
        return encoding_time;
    }

    // Writes the answer, and destroys the solution's object.
    void finish(Writer& writer) {
        if (plan.is_class) {
            writer.list(operations.size());
        } else if (plan.in_place) {
            // The answer is the returned value and the changed argument.
            writer.list(2);
        }
        for (Operation& operation : operations) {
            if (operation.encoded_result) {
                writer.append(*operation.encoded_result);
            } else {
                operation.step->write_result(writer, operation.function->returns);
            }
        }
        if (plan.in_place) operations[0].step->write_argument(writer, plan.in_place);
        writer.drop_if_repeated();
        if (plan.destroy) plan.destroy(object);
    }
};

// Makes the next call of a request, and sends its answer. Returns the time that all its repeats took.
std::chrono::nanoseconds answer_call(Reader& reader, std::uint32_t repeats, bool announce_start) {
    static const std::int64_t memory_limit = env_number("VERDIKT_MEMORY_BYTES");
    heap::start_measuring(memory_limit);
    std::vector<InputCopy> copies;
    copies.reserve(repeats);
    const Reader input_start = reader;
    while (copies.size() < repeats) {
        reader = input_start;
        copies.emplace_back(reader);
    }

    if (announce_start) send(Frame::Calling);
    Clock::time_point start = Clock::now();
    // Moving the start forward leaves the time for encoding out of the measurement.
    for (InputCopy& copy : copies) start += copy.run();
    std::chrono::nanoseconds time = Clock::now() - start;
    const std::int64_t measurements[] = {static_cast<std::int64_t>(time.count()), heap::stop_measuring()};
    if (announce_start || time >= slow_call) send(Frame::Slow);

    Writer writer;
    for (InputCopy& copy : copies) copy.finish(writer);
    copies.clear();
    forget_watched_nodes();
    std::cout.flush();
    std::clog.flush();
    std::fflush(stdout);
    write_all(marker_fd, marker);
    send(Frame::Answer, writer.bytes, bytes_of(measurements));
    return time;
}

struct Request {
    std::uint32_t call_count;
    std::uint32_t repeats;
    char flags;
    std::string arguments;
};

// Waits for the next request. Returns false if verdikt has closed the pipe.
bool read_request(Request& request) {
    std::uint32_t length;
    if (!read_all(&length, sizeof length)) return false;
    std::size_t header_bytes = sizeof request.call_count + sizeof request.repeats + sizeof request.flags;
    request.arguments.resize(length - header_bytes);
    return read_all(&request.call_count, sizeof request.call_count) &&
           read_all(&request.repeats, sizeof request.repeats) &&
           read_all(&request.flags, sizeof request.flags) &&
           read_all(request.arguments.data(), request.arguments.size());
}

// Answers requests until verdikt closes the pipe, and then exits. `pthread_create` needs this signature.
void* serve(void*) {
    register_stack();
    Request request{};
    request.arguments.reserve(request_buffer_bytes);
    while (read_request(request)) {
        Reader reader(request.arguments.data());
        bool announce_start = (request.flags & announce_flag) != 0;
        for (std::uint32_t call = 0; call < request.call_count; call++) {
            std::chrono::nanoseconds time = answer_call(reader, request.repeats, announce_start);
            if (time >= slow_call) break;
        }
    }
    _exit(0);
}

// The driver is linked before the solution, so this constructor runs before those of the solution's globals.
struct Startup {
    Startup() {
        // Output is not buffered, so that verdikt gets what was printed before a crash or a timeout.
        std::setvbuf(stdout, nullptr, _IONBF, 0);
        std::cout << std::unitbuf;
        std::set_terminate(on_uncaught_exception);
        // verdikt measures the driver's own memory between `Ready` and the first request. Waiting for that
        // request here makes the solution's globals count as the solution's memory.
        send(Frame::Ready);
        pollfd requests{request_fd, POLLIN, 0};
        while (poll(&requests, 1, -1) < 0 && errno == EINTR) continue;
    }
} startup;

}  // namespace

void send_and_exit(Frame frame, std::string_view reason) {
    send(frame, reason);
    _exit(1);
}

}  // namespace verdikt

int main() {
    // `serve` never returns, so the rest runs only if the solution needs a new thread with a larger stack.
    if (!verdikt::env_number("VERDIKT_SMALL_MAIN_STACK")) verdikt::serve(nullptr);

    auto stack_bytes = static_cast<std::size_t>(verdikt::env_number("VERDIKT_STACK_BYTES"));
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, stack_bytes);
    pthread_t thread;
    if (pthread_create(&thread, &attributes, verdikt::serve, nullptr) != 0) return 1;
    if (pthread_join(thread, nullptr) != 0) return 1;
    return 0;
}
