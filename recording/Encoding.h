// A compact form of plain data, for the way from the layer to `gpuproof record`. Both are of one
// build, so it has no version, and what is kept of it is kept for that build alone.
#pragma once

#include <boost/pfr/core.hpp>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <ranges>
#include <string>
#include <variant>

namespace gpuproof::recording {

template <typename T>
concept Number = std::is_integral_v<T> || std::is_enum_v<T>;

template <typename T>
concept Alternatives = requires(T value) { value.valueless_by_exception(); };

/// Appends the encoding.
template <typename T> void encode(const T &value, std::string &out) {
  if constexpr (Number<T>) {
    auto rest = static_cast<uint64_t>(value);
    for (; rest >= 0x80; rest >>= 7)
      out.push_back(static_cast<char>(rest | 0x80));
    out.push_back(static_cast<char>(rest));
  } else if constexpr (Alternatives<T>) {
    encode(value.index(), out);
    std::visit([&](const auto &held) { encode(held, out); }, value);
  } else if constexpr (std::ranges::range<T>) {
    encode(value.size(), out);
    if constexpr (sizeof(typename T::value_type) == 1)
      out.append(reinterpret_cast<const char *>(value.data()), value.size());
    else
      for (const auto &item : value)
        encode(item, out);
  } else if constexpr (std::is_aggregate_v<T>) {
    boost::pfr::for_each_field(value, [&](const auto &field) { encode(field, out); });
  } else {
    encode(value.first, out);
    encode(value.second, out);
  }
}

/// A faulty program can overwrite what the layer wrote, so no size is trusted.
class Decoder {
public:
  template <typename T> static std::optional<T> decode(std::string_view bytes) {
    Decoder decoder(bytes);
    T value = {};
    decoder.read(value);
    return decoder.isValid && decoder.rest.empty() ? std::optional(std::move(value)) : std::nullopt;
  }

private:
  explicit Decoder(std::string_view bytes) : rest(bytes) {}

  uint64_t readNumber() {
    uint64_t number = 0;
    for (unsigned shift = 0; shift < 64 && !rest.empty(); shift += 7) {
      const auto byte = static_cast<uint8_t>(rest.front());
      rest.remove_prefix(1);
      number |= uint64_t{byte & 0x7fU} << shift;
      if (byte < 0x80)
        return number;
    }
    isValid = false;
    return 0;
  }

  /// Each item takes at least a byte.
  size_t readSize() {
    const uint64_t size = readNumber();
    isValid &= size <= rest.size();
    return isValid ? size : 0;
  }

  template <typename... Held> void read(std::variant<Held...> &value) {
    const uint64_t wanted = readNumber();
    uint64_t index = 0;
    isValid &= ((index++ == wanted && (read(value.template emplace<Held>()), true)) || ...);
  }

  template <typename T> void read(T &value) {
    if constexpr (Number<T>) {
      value = static_cast<T>(readNumber());
    } else if constexpr (std::is_aggregate_v<T>) {
      boost::pfr::for_each_field(value, [&](auto &field) { read(field); });
    } else if constexpr (requires { typename T::mapped_type; }) {
      for (size_t left = readSize(); left > 0; --left) {
        typename T::key_type key = {};
        read(key);
        read(value[key]);
      }
    } else if constexpr (sizeof(typename T::value_type) == 1) {
      const size_t size = readSize();
      value.assign(rest.begin(), rest.begin() + size);
      rest.remove_prefix(size);
    } else {
      value.resize(readSize());
      for (auto &item : value)
        read(item);
    }
  }

  std::string_view rest;
  bool isValid = true;
};

} // namespace gpuproof::recording
