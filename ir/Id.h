// Typed indices, so that a value is never mistaken for a block or an object.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ranges>
#include <utility>
#include <vector>

namespace gpuproof::ir {

enum class ValueId : uint32_t {};
enum class BlockId : uint32_t {};
enum class LoopId : uint32_t {};
enum class ObjectId : uint32_t {};
enum class ParameterId : uint32_t {};
enum class LocationId : uint32_t {};
enum class TypeId : uint32_t {};

template <typename Id> constexpr uint32_t indexOf(Id id) { return static_cast<uint32_t>(id); }

/// A vector that is indexed by one kind of id.
template <typename Id, typename T> class Table {
public:
  Table() = default;
  explicit Table(size_t size, const T &value = T()) : rows(size, value) {}

  Id add(T row) {
    rows.push_back(std::move(row));
    return static_cast<Id>(rows.size() - 1);
  }
  decltype(auto) operator[](Id id) { return rows[indexOf(id)]; }
  decltype(auto) operator[](Id id) const { return rows[indexOf(id)]; }

  /// Keeps only the first so many rows.
  void truncate(size_t size) {
    rows.erase(rows.begin() + static_cast<ptrdiff_t>(size), rows.end());
  }

  size_t size() const { return rows.size(); }
  bool empty() const { return rows.empty(); }
  auto ids() const {
    return std::views::iota(size_t{0}, rows.size()) |
           std::views::transform([](size_t index) { return static_cast<Id>(index); });
  }
  auto begin() { return rows.begin(); }
  auto end() { return rows.end(); }
  auto begin() const { return rows.begin(); }
  auto end() const { return rows.end(); }

private:
  std::vector<T> rows;
};

} // namespace gpuproof::ir
