// A workload's data, for clrun: the words of its directives, what fills its buffers, and their digests.
#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <sstream>
#include <string>
#include <vector>

namespace clrun {

struct Buffer {
  std::string type;
  bool is_output = false;
  std::vector<unsigned char> bytes;
  cl_mem memory = nullptr;
};

[[noreturn]] inline void fail(const std::string& why) {
  std::fprintf(stderr, "clrun: %s\n", why.c_str());
  std::exit(1);
}

inline std::vector<std::string> split(const std::string& text, char separator) {
  std::vector<std::string> parts;
  std::istringstream in(text);
  for (std::string part; std::getline(in, part, separator);)
    if (!part.empty()) parts.push_back(part);
  return parts;
}

// "512*512" -> 262144
inline size_t product(const std::string& text) {
  size_t value = 1;
  for (const auto& factor : split(text, '*')) {
    char* end = nullptr;
    value *= std::strtoull(factor.c_str(), &end, 10);
    if (*end != 0) fail(text + " is not a number or a product of numbers");
  }
  return value;
}

inline std::vector<size_t> sizes(const std::string& text) {
  std::vector<size_t> values;
  for (const auto& part : split(text, ',')) values.push_back(product(part));
  return values;
}

inline uint32_t next_random(uint64_t& state) {
  state = state * 6364136223846793005ULL + 1442695040888963407ULL;
  return static_cast<uint32_t>(state >> 32);
}

template <typename T>
std::vector<unsigned char> generate(size_t count, const std::string& fill, uint64_t seed) {
  const auto words = split(fill, ':');
  const size_t bound = words.size() > 1 ? product(words[1]) : 0;
  std::vector<unsigned char> bytes(count * sizeof(T));
  T* values = reinterpret_cast<T*>(bytes.data());
  if (words[0] == "uniform") {
    for (size_t i = 0; i < count; ++i) values[i] = T((next_random(seed) >> 8) / 16777216.0);
  } else if (words[0] == "below") {
    for (size_t i = 0; i < count; ++i) values[i] = T(next_random(seed) % bound);
  } else if (words[0] == "ramp") {
    for (size_t i = 1; i < count; ++i) values[i] = values[i - 1] + T(next_random(seed) % bound);
  } else if (words[0] != "zero") {
    fail("unknown fill " + fill);
  }
  return bytes;
}

inline std::vector<unsigned char> generate(const std::string& type, size_t count, const std::string& fill,
                                           uint64_t seed) {
  if (type == "f32") return generate<float>(count, fill, seed);
  if (type == "f64") return generate<double>(count, fill, seed);
  if (type == "u8") return generate<uint8_t>(count, fill, seed);
  if (type == "u32") return generate<uint32_t>(count, fill, seed);
  if (type == "u64") return generate<uint64_t>(count, fill, seed);
  fail("unknown type " + type);
}

// Under random signs, the difference of two runs' sums is about the norm of their difference.
template <typename T>
void print_float_digest(const std::string& name, const std::vector<unsigned char>& bytes) {
  const T* values = reinterpret_cast<const T*>(bytes.data());
  uint64_t seed = 7;
  double sum = 0, squares = 0;
  for (size_t i = 0; i < bytes.size() / sizeof(T); ++i) {
    sum += (next_random(seed) >> 31) ? values[i] : -values[i];
    squares += double(values[i]) * values[i];
  }
  std::printf("output %s sum %.12e norm %.12e\n", name.c_str(), sum, std::sqrt(squares));
}

inline void print_digest(const std::string& name, const Buffer& buffer) {
  if (buffer.type == "f32") return print_float_digest<float>(name, buffer.bytes);
  if (buffer.type == "f64") return print_float_digest<double>(name, buffer.bytes);
  unsigned long long hash = 14695981039346656037ULL;
  for (unsigned char byte : buffer.bytes) hash = (hash ^ byte) * 1099511628211ULL;
  std::printf("output %s hash %016llx\n", name.c_str(), hash);
}

}  // namespace clrun
