// The envelope around stored bytes: "NAME VERSION\n", the payload, and a CRC-32 of both in hexadecimal.
#include "compiler/archive.hpp"

#include <fmt/core.h>

#include <boost/crc.hpp>
#include <nlohmann/json.hpp>

#include "compiler/protocol.hpp"
#include "support/json_optional.hpp"

namespace warpsim::compiler {

// A change to these three needs a new kBinaryFormatVersion.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ArgumentInfo, name, type_name, base_type, space, access, is_const,
                                   is_restrict, is_volatile)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(KernelInfo, name, ptx_name, arguments, attributes, required_group_size)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Binary, kind, code, kernels, source)

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Header, name, text)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Request, action, options, source, headers, inputs)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Result, status, log, binary)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Lookup, path, found, text)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Response, result, lookups, repeatable)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CacheEntry, key, response)

namespace {

using nlohmann::json;

/// Stops where lists nest deeper than ours, because the reader calls itself for each level.
class ShallowReader : public nlohmann::detail::json_sax_dom_parser<json> {
 public:
  using json_sax_dom_parser::json_sax_dom_parser;

  bool start_object(std::size_t size) {
    return ++depth_ <= kDeepest && json_sax_dom_parser::start_object(size);
  }
  bool start_array(std::size_t size) {
    return ++depth_ <= kDeepest && json_sax_dom_parser::start_array(size);
  }
  bool end_object() { return --depth_, json_sax_dom_parser::end_object(); }
  bool end_array() { return --depth_, json_sax_dom_parser::end_array(); }

 private:
  static constexpr int kDeepest = 16;
  int depth_ = 0;
};

constexpr std::size_t kChecksumSize = 8;

std::string heading_of(Format format) { return fmt::format("{} {}\n", format.name, format.version); }

std::string checksum_of(std::string_view bytes) {
  boost::crc_32_type crc;
  crc.process_bytes(bytes.data(), bytes.size());
  return fmt::format("{:08x}", crc.checksum());
}

}  // namespace

std::string seal(Format format, std::string_view payload) {
  std::string bytes = heading_of(format).append(payload);
  bytes += checksum_of(bytes);
  return bytes;
}

std::optional<std::string_view> unseal(Format format, std::string_view bytes) {
  const std::string heading = heading_of(format);
  if (!bytes.starts_with(heading) || bytes.size() < heading.size() + kChecksumSize) return std::nullopt;
  const std::string_view checked = bytes.substr(0, bytes.size() - kChecksumSize);
  if (!bytes.ends_with(checksum_of(checked))) return std::nullopt;
  return checked.substr(heading.size());
}

template <typename Record>
std::string pack(Format format, const Record& record) {
  std::string payload;
  json::to_msgpack(json(record), payload);
  return seal(format, payload);
}

template <typename Record>
std::optional<Record> unpack(Format format, std::string_view bytes) try {
  const auto payload = unseal(format, bytes);
  json value;
  ShallowReader reader(value);
  if (!payload || !json::sax_parse(*payload, &reader, json::input_format_t::msgpack)) return std::nullopt;
  return value.get<Record>();
} catch (const json::exception&) {
  return std::nullopt;
}

#define ARCHIVED(Record)                            \
  template std::string pack(Format, const Record&); \
  template std::optional<Record> unpack(Format, std::string_view);
ARCHIVED(Binary)
ARCHIVED(Request)
ARCHIVED(Response)
ARCHIVED(CacheEntry)
#undef ARCHIVED

}  // namespace warpsim::compiler
