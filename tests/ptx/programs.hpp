// Wraps fragments of PTX in whole programs.
#pragma once

#include <gmock/gmock.h>

#include "ptx/module.hpp"

namespace warpsim::ptx {

/// The text starts on line 2.
inline std::string in_module(const std::string& text) {
  return ".version 7.8 .target sm_80, debug .address_size 64\n" + text;
}

/// The body starts on line 3.
inline std::string in_kernel(const std::string& body) {
  return in_module(".entry k() { .reg .pred %p<4>; .reg .b32 %r<9>; .reg .b64 %rd<9>;\n" + body + "\n}");
}

inline std::string error_of(const std::string& text) {
  try {
    parse(text);
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

}  // namespace warpsim::ptx
