// A context with two small GPUs, and short ways to say what most tests of the API need.
#pragma once

#include <gtest/gtest.h>

#include <array>
#include <string>
#include <vector>

#include "api/opencl.h"

namespace warpsim::api_tests {

using Ints = std::vector<cl_int>;
using Sizes = std::vector<size_t>;
using Events = std::vector<cl_event>;

#define EXPECT_OK(call) EXPECT_EQ(call, CL_SUCCESS)

/// Stands for the last parameter of a call that creates something, and expects a status there.
class Expect {
 public:
  explicit Expect(cl_int wanted = CL_SUCCESS, const char* file = __builtin_FILE(),
                  int line = __builtin_LINE())
      : wanted_(wanted), file_(file), line_(line) {}
  ~Expect() { EXPECT_EQ(status_, wanted_) << "at " << file_ << ":" << line_; }
  operator cl_int*() { return &status_; }

 private:
  cl_int wanted_, status_ = 1;
  const char* file_;
  int line_;
};

/// The answer of a clGet...Info function, given the arguments that come before the size.
template <typename T, typename Query, typename... Arguments>
T info(Query query, Arguments... arguments) {
  T value{};
  size_t size = 0;
  EXPECT_OK(
      query(arguments..., sizeof(T), static_cast<void*>(&value), &size));  // NOLINT(*-sizeof-expression)
  EXPECT_EQ(size, sizeof(T));                                              // NOLINT(*-sizeof-expression)
  return value;
}

template <typename Query, typename... Arguments>
std::string text(Query query, Arguments... arguments) {
  size_t size = 0;
  EXPECT_OK(query(arguments..., 0, nullptr, &size));
  std::string value(size, '?');
  EXPECT_OK(query(arguments..., size, value.data(), nullptr));
  return value.substr(0, value.find('\0'));
}

/// A __local argument.
struct Local {
  size_t size;
};

struct Span {
  cl_ulong start, end;
  cl_ulong length() const { return end - start; }
  bool overlaps(const Span& other) const { return start < other.end && other.start < end; }
};

Ints iota(size_t count, cl_int first = 0);
cl_int status_of(cl_event event);
/// Waits for the event, and returns its simulated times.
Span span_of(cl_event event);
std::string binary_of(cl_program program);
bool is_timed();

/// Like many applications, the tests release only what they must.
class Api : public testing::Test {
 protected:
  Api();
  ~Api() override;

  cl_command_queue new_queue(unsigned device = 0, cl_command_queue_properties flags = 0) const;
  cl_mem buffer(Ints values) const;
  cl_mem part(cl_mem whole, size_t origin, size_t size) const;
  Ints read(cl_mem memory, cl_command_queue from = nullptr) const;
  cl_event user_event() const { return clCreateUserEvent(context, Expect()); }

  cl_program source(const std::string& code) const;
  cl_program build(const std::string& code, const char* options = nullptr) const;
  /// Creates it for the first device only.
  cl_program from_binary(const std::string& bytes, cl_int wanted = CL_SUCCESS) const;

  /// A kernel of tests/api/kernels.cl, with its arguments set.
  template <typename... Arguments>
  cl_kernel kernel(const char* name, Arguments... arguments) {
    return kernel(common_program(), name, arguments...);
  }
  template <typename... Arguments>
  static cl_kernel kernel(cl_program program, const char* name, Arguments... arguments) {
    cl_kernel made = clCreateKernel(program, name, Expect());
    [[maybe_unused]] cl_uint index = 0;
    (set(made, index++, arguments), ...);
    return made;
  }
  static cl_event launch(cl_command_queue to, cl_kernel code, const Sizes& global, const Sizes& local = {},
                         const Events& after = {});
  cl_program common_program();

  cl_platform_id platform = nullptr;
  std::array<cl_device_id, 2> devices{};
  cl_context context = nullptr;
  cl_command_queue queue = nullptr;

 private:
  template <typename T>
  static void set(cl_kernel code, cl_uint index, T value) {
    // NOLINTNEXTLINE(*-sizeof-expression)
    EXPECT_OK(clSetKernelArg(code, index, sizeof(T), static_cast<const void*>(&value)));
  }
  static void set(cl_kernel code, cl_uint index, Local local) {
    EXPECT_OK(clSetKernelArg(code, index, local.size, nullptr));
  }

  cl_program common_ = nullptr;
};

}  // namespace warpsim::api_tests
