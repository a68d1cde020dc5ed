// Lets nlohmann::json hold a std::optional, as null if it is empty.
#pragma once

#include <nlohmann/json.hpp>
#include <optional>

template <typename T>
struct nlohmann::adl_serializer<std::optional<T>> {
  static void to_json(json& to, const std::optional<T>& maybe) { to = maybe ? json(*maybe) : json(); }
  static void from_json(const json& from, std::optional<T>& maybe) {
    if (!from.is_null()) maybe = from.get<T>();
  }
};
