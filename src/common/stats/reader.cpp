// Expands fields.def into a reader of its JSON. A field that is missing or null keeps its default.
#include "stats/reader.hpp"

#include <fmt/core.h>
#include <rapidjson/document.h>

#include <algorithm>
#include <boost/algorithm/string/trim.hpp>
#include <cerrno>
#include <cstring>
#include <fstream>

namespace warpsim::stats {
namespace {

using Parsed = rapidjson::Value;

/// A value is not of its field's kind.
struct Misfit : std::exception {};

void expect(bool fits) {
  if (!fits) throw Misfit();
}
const Parsed* checked(const Parsed& json, bool fits) {
  expect(fits);
  return &json;
}
auto members(const Parsed& json) { return checked(json, json.IsObject())->GetObject(); }
auto elements(const Parsed& json) { return checked(json, json.IsArray())->GetArray(); }
std::string_view text_of(const Parsed& json) {
  return {checked(json, json.IsString())->GetString(), json.GetStringLength()};
}

/// Reads an object's members. They are mostly asked for in their order, so a search starts at the last find.
class Members {
 public:
  explicit Members(const Parsed& object) : all_(members(object)) {}

  const Parsed* find(std::string_view name) {
    for (std::size_t tries = all_.MemberCount(); tries > 0; --tries) {
      if (next_ == all_.end()) next_ = all_.begin();
      const auto& member = *next_++;
      if (text_of(member.name) == name) return member.value.IsNull() ? nullptr : &member.value;
    }
    return nullptr;
  }
  template <typename T>
  void read(std::string_view name, T& into);

 private:
  Parsed::ConstObject all_;
  Parsed::ConstMemberIterator next_ = all_.begin();
};

void read_value(const Parsed& json, bool& into) { into = checked(json, json.IsBool())->GetBool(); }
void read_value(const Parsed& json, double& into) { into = checked(json, json.IsNumber())->GetDouble(); }
void read_value(const Parsed& json, CounterValue& into) { read_value(json, into.value); }
void read_value(const Parsed& json, std::string& into) { into = text_of(json); }
void read_value(const Parsed& json, SharedText& into) {
  into = std::make_shared<const std::string>(text_of(json));
}

/// Tools such as pandas write a count as 12.0.
template <std::unsigned_integral T>
void read_value(const Parsed& json, T& into) {
  const bool fits = json.IsNumber() && json.GetDouble() >= 0 && json.GetDouble() < 0x1p64;
  into = json.IsUint64() ? json.GetUint64() : static_cast<Count>(checked(json, fits)->GetDouble());
}

void read_value(const Parsed& json, config::Value& into) {
  if (json.IsString()) return read_value(json, into.emplace<std::string>());
  if (json.IsBool()) return read_value(json, into.emplace<bool>());
  json.IsUint64() ? read_value(json, into.emplace<std::uint64_t>())
                  : read_value(json, into.emplace<double>());
}

/// The elements of an array such as [site, text, steps]. A later version may add to them.
template <typename... T>
void read_tuple(const Parsed& json, T&... into) {
  const auto* next = checked(json, elements(json).Size() >= sizeof...(T))->Begin();
  (read_value(*next++, into), ...);
}
void read_value(const Parsed& json, Site& into) { read_tuple(json, into.file, into.line, into.caller); }
void read_value(const Parsed& json, Instruction& into) { read_tuple(json, into.site, into.text, into.steps); }

void read_value(const Parsed& json, SourceFile& into) {
  Members object(json);
  object.read("name", into.name);
  object.read("hash", into.hash);
  object.read("text", into.text);
}

void read_value(const Parsed& json, Estimate& into) {
  Members object(json);
  object.read("method", into.method);
  object.read("low", into.low);
  object.read("high", into.high);
}

template <typename T>
void read_value(const Parsed& json, std::vector<T>& into) {
  into.reserve(elements(json).Size());
  for (const Parsed& element : elements(json)) read_value(element, into.emplace_back());
}

template <typename T>
void read_value(const Parsed& json, std::vector<std::pair<std::string, T>>& into) {
  into.reserve(members(json).MemberCount());
  for (const auto& member : members(json))
    read_value(member.value, into.emplace_back(text_of(member.name), T{}).second);
}

void read_value(const Parsed& json, SharedCode& into) {
  Code code;
  Members object(json);
  object.read("files", code.files);
  object.read("sites", code.sites);
  object.read("instructions", code.instructions);
  expect(!code.files.empty() && !code.sites.empty());
  for (std::size_t at = 0; at < code.sites.size(); ++at)
    expect(code.sites[at].file < code.files.size() && code.sites[at].caller < std::max<std::size_t>(at, 1));
  into = std::make_shared<const Code>(std::move(code));
}

void read_lines(const Parsed* json, std::string_view key, std::map<unsigned, LineProfile>& into) {
  if (json == nullptr) return;
  for (const Parsed& element : elements(*json)) {
    unsigned number = 0;
    LineProfile line;
    for (const auto& member : members(element)) {
      const std::string_view name = text_of(member.name);
      const auto* count = std::ranges::find(line_counts, name, [](const auto& one) { return one.first; });
      if (count != std::end(line_counts)) read_value(member.value, line.*count->second);
      if (name == key) read_value(member.value, number);
      if (name == "stalls") read_value(member.value, line.stalls);
    }
    into.emplace_hint(into.end(), number, std::move(line));
  }
}

void read_value(const Parsed& json, Profile& into) {
  Members object(json);
  object.read("of_ptx", into.of_ptx);
  read_lines(object.find("lines"), "line", into.lines);
  read_lines(object.find("sites"), "site", into.sites);
  object.read("interval", into.interval);
  const Parsed* activity = object.find("activity");
  for (const auto& [name, count] : activity_counts) {
    const Parsed* series = activity != nullptr ? Members(*activity).find(name) : nullptr;
    if (series == nullptr) continue;
    into.activity.resize(elements(*series).Size());
    for (unsigned i = 0; i < series->Size(); ++i) read_value((*series)[i], into.activity[i].*count);
  }
}

template <typename T>
void read_value(const Parsed& json, std::optional<T>& into) {
  read_value(json, into.emplace());
}

template <typename T>
void Members::read(std::string_view name, T& into) {
  if (const Parsed* value = find(name)) read_value(*value, into);
}

constexpr const char* not_statistics = "expected a launch's statistics, as `warpsim run --stats` writes them";

/// These two throw a std::invalid_argument that says what is wrong with the line.
LaunchStats launch_from(const Parsed& json) {
  if (!json.IsObject() || !json.HasMember("schema") || !json.HasMember("kernel"))
    throw std::invalid_argument(not_statistics);
  if (!json["schema"].IsNumber() || json["schema"].GetDouble() != schema_version)
    throw std::invalid_argument(
        fmt::format("this version of warpsim reads only statistics of schema {}", schema_version));
  LaunchStats stats;
  Members object(json);
  const char* field = "";
  try {
#define FIELD(type, name, unit, help) object.read(field = #name, stats.name);
#include "stats/fields.def"
#undef FIELD
  } catch (const Misfit&) {
    throw std::invalid_argument(fmt::format("`{}` is not as `warpsim run --stats` writes it", field));
  }
  return stats;
}

/// Gives up early on a file that is something else, such as one that never ends.
bool read_line(std::istream& file, std::string& line) {
  constexpr std::size_t max_mib = 256, piece = 1 << 13;
  line.clear();
  while (true) {
    const std::size_t size = line.size();
    line.resize(size + piece);
    const bool has_newline = file.getline(&line[size], piece).good();
    line.resize(size + file.gcount() - has_newline);
    if (has_newline || file.eof() || file.bad() || line.empty()) return has_newline || !line.empty();
    file.clear();
    if (line.find('{') > 3 || line.size() > max_mib << 20U) throw std::invalid_argument(not_statistics);
  }
}

/// Keeps its memory from line to line.
class LineParser {
 public:
  /// Null if the text is not JSON. The result lasts until the next call.
  const Parsed* parse(std::string_view text) {
    constexpr unsigned flags =
        rapidjson::kParseInsituFlag | rapidjson::kParseIterativeFlag | rapidjson::kParseFullPrecisionFlag;
    copy_ = text;
    pool_.Clear();
    return document_.ParseInsitu<flags>(copy_.data()).HasParseError() ? nullptr : &document_;
  }

 private:
  std::string copy_;
  std::vector<char> room_ = std::vector<char>(1 << 18);
  rapidjson::MemoryPoolAllocator<> pool_{room_.data(), room_.size()};
  rapidjson::Document document_{&pool_, 1 << 14};
};

}  // namespace

std::size_t read_launches(const std::filesystem::path& path, const std::function<void(LaunchStats)>& take) {
  constexpr std::string_view opening = R"({"schema":)", byte_order_mark = "\ufeff";
  std::vector<char> buffer(1 << 16);
  std::ifstream file;
  file.rdbuf()->pubsetbuf(buffer.data(), std::ssize(buffer));
  file.open(path, std::ios::binary);
  LineParser parser;
  std::size_t number = 1, cut_short = 0;
  try {
    for (std::string whole; file.is_open() && read_line(file, whole); ++number) {
      std::string_view line = boost::trim_copy(std::string_view(whole));
      if (line.starts_with(byte_order_mark)) line.remove_prefix(byte_order_mark.size());
      if (line.empty()) continue;
      const Parsed* json = parser.parse(line);
      if (json == nullptr) {
        if (!line.starts_with(opening) && !opening.starts_with(line))
          throw std::invalid_argument(not_statistics);
        ++cut_short;
        // Another process may have appended its line to the stump.
        json = parser.parse(line.substr(line.starts_with(opening) ? line.rfind(opening) : 0));
      }
      if (json != nullptr) take(launch_from(*json));
    }
  } catch (const std::invalid_argument& error) {
    throw config::Error(fmt::format("{}:{}: {}", path.string(), number, error.what()));
  }
  if (!file.is_open() || file.bad())
    throw config::Error(fmt::format("{}: {}", path.string(), std::strerror(errno)));
  return cut_short;
}

}  // namespace warpsim::stats
