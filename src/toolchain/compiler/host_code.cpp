#include "compiler/host_code.hpp"

#include "compiler/cache.hpp"
#include "compiler/toolchain.hpp"
#include "config/digest.hpp"

namespace warpsim::compiler {

// A description may have megabytes, and each part has an entry. So the key has two unrelated hashes of it.
HostCode::HostCode(std::string_view description)
    : key_(fmt::format("{}{} {} {:x}", Toolchain::locate().codegen_identity(), description.size(),
                       config::digest(description), std::hash<std::string_view>()(description))) {}

std::string HostCode::key_of(unsigned part) const { return fmt::format("{} part {}", key_, part); }

std::optional<std::string> HostCode::find(unsigned part) const {
  std::optional<Result> cached = Cache(Cache::default_folder()).find(key_of(part));
  return cached ? std::optional(std::move(cached->binary.code)) : std::nullopt;
}

void HostCode::store(unsigned part, std::string code) const {
  const std::filesystem::path folder = Cache::default_folder();
  const Response response{.result = {.status = Result::Status::success, .binary = {.code = std::move(code)}}};
  if (const std::error_code error = Cache(folder).store(key_of(part), response)) warn_of_cache(folder, error);
}

std::string HostCode::compile(std::string_view request) {
  return Toolchain::run(Toolchain::locate().codegen(), request).result.binary.code;
}

}  // namespace warpsim::compiler
