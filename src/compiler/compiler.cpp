// The library's side of a build: check the options, try the cache, else ask the helper.
#include "compiler/compiler.hpp"

#include <fmt/core.h>

#include "compiler/cache.hpp"
#include "compiler/options.hpp"
#include "compiler/toolchain.hpp"

namespace warpsim::compiler {
namespace {

constexpr Format kBinaryFormat{"warpsim program", kBinaryFormatVersion};

Result answer_request(const Request& request) {
  try {
    parse_options(request.options, request.action);
    const Toolchain toolchain = Toolchain::locate();
    const std::string packed = pack(kRequestFormat, request);
    const std::string key = toolchain.identity() + packed;
    const std::filesystem::path folder = Cache::default_folder();
    const Cache cache(folder);
    if (auto cached = cache.find(key)) return std::move(*cached);

    Response response = toolchain.run(packed);
    if (!cache.store(key, response) && !folder.empty()) {
      response.result.log +=
          fmt::format("note: not cached, as {} cannot be written; WARPSIM_CACHE_DIR names another place\n",
                      folder.string());
    }
    return std::move(response.result);
  } catch (const InvalidOptions& error) {
    return {.status = Result::Status::invalid_options, .log = fmt::format("error: {}\n", error.what())};
  } catch (const std::runtime_error& error) {
    return {.status = Result::Status::failure, .log = fmt::format("error: {}\n", error.what())};
  }
}

}  // namespace

std::string serialize(const Binary& binary) { return pack(kBinaryFormat, binary); }

std::optional<Binary> deserialize(std::string_view bytes) { return unpack<Binary>(kBinaryFormat, bytes); }

Result build(const std::string& source, const std::string& options) {
  return answer_request({.action = Action::build, .options = options, .source = source});
}

Result compile(const std::string& source, const std::string& options, const std::vector<Header>& headers) {
  return answer_request(
      {.action = Action::compile, .options = options, .source = source, .headers = headers});
}

Result link(const std::vector<Binary>& inputs, const std::string& options) {
  return answer_request({.action = Action::link, .options = options, .inputs = inputs});
}

}  // namespace warpsim::compiler
