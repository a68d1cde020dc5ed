// The library's side of a build: check the options, try the cache, else ask the helper.
#include "compiler/compiler.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>

#include "compiler/cache.hpp"
#include "compiler/options.hpp"
#include "compiler/toolchain.hpp"

namespace warpsim::compiler {
namespace {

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
    // A sweep sees which files this process looks for, but not the helper's.
    for (const Lookup& lookup : response.lookups) std::ignore = access(lookup.path.c_str(), F_OK);
    response.result.binary.source = request.inputs.size() == 1 ? request.inputs[0].source : request.source;
    if (const std::error_code error = cache.store(key, response)) warn_of_cache(folder, error);
    return std::move(response.result);
  } catch (const InvalidOptions& error) {
    return {.status = Result::Status::invalid_options, .log = fmt::format("error: {}\n", error.what())};
  } catch (const std::runtime_error& error) {
    return {.status = Result::Status::failure, .log = fmt::format("error: {}\n", error.what())};
  }
}

/// Gives the limit to each kernel that has none of its own.
std::string limit_registers(std::string ptx, unsigned limit) {
  constexpr std::size_t none = std::string::npos;
  for (std::size_t at = 0; limit != 0 && (at = ptx.find(".entry", at + 1)) != none;) {
    const std::size_t line = ptx.rfind('\n', at) + 1, body = ptx.find_first_of("{;", at);
    if (body == none || ptx[body] == ';' || ptx.substr(line, at - line).find("//") != none) continue;
    if (ptx.substr(at, body - at).find(".maxnreg") == none)
      ptx.insert(body, fmt::format(".maxnreg {} ", limit));
  }
  return ptx;
}

}  // namespace

Result build(const std::string& source, const std::string& options) {
  return answer_request({.action = Action::build, .options = options, .source = source});
}

Result build(const Binary& binary, const std::string& options) {
  Result result{Result::Status::success, "", binary};
  try {
    const unsigned limit = parse_options(options, Action::build).max_registers;
    if (binary.kind != BinaryKind::executable) result = link({binary}, "");
    result.binary.code = limit_registers(std::move(result.binary.code), limit);
  } catch (const InvalidOptions& error) {
    return {.status = Result::Status::invalid_options, .log = fmt::format("error: {}\n", error.what())};
  }
  return result;
}

Result compile(const std::string& source, const std::string& options, const std::vector<Header>& headers) {
  return answer_request(
      {.action = Action::compile, .options = options, .source = source, .headers = headers});
}

Result link(const std::vector<Binary>& inputs, const std::string& options) {
  return answer_request({.action = Action::link, .options = options, .inputs = inputs});
}

}  // namespace warpsim::compiler
