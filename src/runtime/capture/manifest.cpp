// A manifest as JSON. One description of each structure serves for reading and for writing.
#include "capture/manifest.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <nlohmann/json.hpp>

namespace warpsim::capture {
namespace {

using Json = nlohmann::json;

constexpr int kMaxDepth = 16;
constexpr const char* kVersionKey = "warpsim_capture";
constexpr const char* kCudaKey = "cuda";

auto names_of(Item::Kind) { return std::array{"value", "local", "buffer", "image"}; }
auto names_of(image::Shape) { return std::array{"1d", "1d_array", "2d", "2d_array", "3d"}; }

void members(auto& visit, Block& block) {
  visit("address", block.address);
  visit("size", block.size);
}

void members(auto& visit, image::Layout& layout) {
  visit("shape", layout.shape);
  visit("channel_order", layout.format.order);
  visit("channel_type", layout.format.type);
  visit("width", layout.width);
  visit("height", layout.height);
  visit("depth", layout.depth);
  visit("layers", layout.layers);
  visit("row_pitch", layout.row_pitch);
  visit("slice_pitch", layout.slice_pitch);
}

void members(auto& visit, Item& item) {
  visit("name", item.name);
  visit("type", item.type);
  visit("kind", item.kind);
  visit("size", item.size);
  if (!item.is_memory()) return;
  visit("address", item.address);
  visit("written", item.written);
  if (item.kind == Item::Kind::image) visit("layout", item.layout);
}

void members(auto& visit, CudaLaunch& launch) {
  visit("dynamic_local_bytes", launch.dynamic_local_bytes);
  visit("stack_limit", launch.stack_limit);
  visit("cluster_size", launch.cluster_size);
  visit("cooperative", launch.cooperative);
  visit("heap", launch.heap);
}

void members(auto& visit, Manifest& manifest) {
  visit("kernel", manifest.kernel);
  visit("entry", manifest.entry);
  visit("build_options", manifest.build_options);
  visit("launch", manifest.launch);
  visit("dimensions", manifest.dimensions);
  visit("global_offset", manifest.global_offset);
  visit("global_size", manifest.global_size);
  visit("local_size", manifest.local_size);
  visit("blocks", manifest.blocks);
  visit("variables", manifest.variables);
  visit("arguments", manifest.arguments);
  visit("shared", manifest.shared);
}

template <typename T>
Json encode(T& value) {
  if constexpr (std::is_enum_v<T>) {
    return names_of(value).at(static_cast<std::size_t>(value));
  } else if constexpr (std::is_integral_v<T> || std::is_same_v<T, std::string>) {
    return value;
  } else if constexpr (requires { value.has_value(); }) {
    return value ? encode(*value) : Json();
  } else if constexpr (std::ranges::range<T>) {
    Json list = Json::array();
    for (auto& element : value) list.push_back(encode(element));
    return list;
  } else {
    Json object = Json::object();
    auto visit = [&](const char* key, auto& member) { object[key] = encode(member); };
    members(visit, value);
    return object;
  }
}

void expect(bool holds, const char* key, const char* wanted) {
  if (!holds) throw std::runtime_error(fmt::format("\"{}\" must be {}", key, wanted));
}

template <typename T>
void decode(const Json& json, const char* key, T& value) {
  if constexpr (std::is_enum_v<T>) {
    const auto names = names_of(value);
    const auto found = std::ranges::find(names, json.is_string() ? json.get<std::string>() : "");
    expect(found != names.end(), key, "one of the names that docs/capture.md lists");
    value = static_cast<T>(found - names.begin());
  } else if constexpr (std::is_same_v<T, bool>) {
    expect(json.is_boolean(), key, "true or false");
    value = json.get<bool>();
  } else if constexpr (std::is_integral_v<T>) {
    expect(json.is_number_unsigned() && json.get<std::uint64_t>() <= std::numeric_limits<T>::max(), key,
           "a whole number, and not negative or huge");
    value = json.get<std::uint64_t>();
  } else if constexpr (std::is_same_v<T, std::string>) {
    expect(json.is_string(), key, "a string");
    value = json.get<std::string>();
  } else if constexpr (requires { value.has_value(); }) {
    if (!json.is_null()) decode(json, key, value.emplace());
  } else if constexpr (std::ranges::range<T>) {
    expect(json.is_array(), key, "a list");
    if constexpr (requires { value.emplace_back(); }) {
      for (const Json& element : json) decode(element, key, value.emplace_back());
    } else {
      expect(json.size() == value.size(), key, "a list of three");
      for (std::size_t index = 0; index < value.size(); ++index) decode(json[index], key, value[index]);
    }
  } else {
    auto visit = [&](const char* name, auto& member) {
      expect(json.contains(name), name, "present");
      decode(json[name], name, member);
    };
    members(visit, value);
  }
}

/// The parser's own hook for this takes time that grows with the square of a list's length.
void check_depth(std::string_view json) {
  int depth = 0;
  bool in_string = false;
  for (std::size_t at = 0; at < json.size(); ++at) {
    const char c = json[at];
    if (c == '\\') ++at;
    if (c == '"') in_string = !in_string;
    if (!in_string) depth += (c == '[' || c == '{') - (c == ']' || c == '}');
    if (depth > kMaxDepth) throw std::runtime_error(fmt::format("it is nested more than {} deep", kMaxDepth));
  }
}

}  // namespace

std::optional<std::size_t> Manifest::block_of(const Item& item) const {
  const auto after = std::ranges::upper_bound(blocks, item.address, {}, &Block::address);
  if (after == blocks.begin() || !std::prev(after)->holds(item.address, item.size)) return std::nullopt;
  return after - blocks.begin() - 1;
}

std::string to_json(const Manifest& manifest) {
  Manifest copy = manifest;
  Json json = encode(copy);
  json[kVersionKey] = copy.cuda ? kManifestVersion : 1;
  if (copy.cuda) json[kCudaKey] = encode(*copy.cuda);
  return json.dump(1, ' ', false, Json::error_handler_t::replace) + "\n";
}

Manifest parse_manifest(std::string_view json) {
  if (json.size() > kMaxManifestBytes)
    throw std::runtime_error(fmt::format("it is larger than {} MiB", kMaxManifestBytes >> 20));
  check_depth(json);
  Json root;
  try {
    root = Json::parse(json);
  } catch (const Json::exception& error) {
    throw std::runtime_error(fmt::format("it is not JSON: {:.200}", error.what()));
  }
  if (!root.contains(kVersionKey)) throw std::runtime_error("it is not the manifest of a captured launch");
  unsigned version = 0;
  decode(root[kVersionKey], kVersionKey, version);
  if (version < 1 || version > kManifestVersion) {
    throw std::runtime_error(
        fmt::format("it has version {}, and this warpsim reads versions 1 to {}", version, kManifestVersion));
  }
  Manifest manifest;
  decode(root, "", manifest);
  if (root.contains(kCudaKey)) decode(root[kCudaKey], kCudaKey, manifest.cuda);
  validate(manifest);
  return manifest;
}

}  // namespace warpsim::capture
