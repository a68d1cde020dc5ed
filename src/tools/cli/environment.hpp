// The environment that this process hands to the application.
#pragma once

#include <filesystem>
#include <string>

namespace warpsim::cli {

/// Empty if unset.
std::string get_variable(const char* name);
void set_variable(const char* name, const std::string& value);

/// Two lists as one. Either may be empty.
std::string joined(const std::string& first, char separator, const std::string& second);

/// The folder that holds this executable's bin, lib, libexec and share, in a build or an installation.
std::filesystem::path own_prefix();

/// Fails if it is missing.
std::filesystem::path opencl_library();

/// Adds a library of ours to LD_PRELOAD, unless it is there. Fails if it is missing.
void preload(const char* name);

/// Makes every way of finding OpenCL lead to the library that belongs to this executable.
void redirect_opencl();
/// Likewise for CUDA. Call it after `redirect_opencl`.
void redirect_cuda();
/// Our libraries load first, and would bring the system's libstdc++ to an application that needs its own, as
/// one from conda does. So that one is preloaded, if it is newer.
void prefer_newer_cxx_library(const std::filesystem::path& application);

/// LD_PRELOAD without the libraries whose names start so.
std::string preloads_besides(std::initializer_list<std::string_view> names);

}  // namespace warpsim::cli
