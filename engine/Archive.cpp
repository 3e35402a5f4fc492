#include "engine/Archive.h"

#include "engine/Fields.h"

#include <cereal/archives/binary.hpp>
#include <cereal/types/array.hpp>
#include <cereal/types/chrono.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/memory.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/set.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/utility.hpp>
#include <cereal/types/variant.hpp>
#include <cereal/types/vector.hpp>

#include <sstream>

// cereal finds these by their names and its namespace.
// NOLINTBEGIN(misc-use-internal-linkage)
namespace cereal {

template <typename Archive, typename T>
  requires(gpuproof::engine::Record<T> && !std::is_same_v<T, std::monostate>)
void serialize(Archive &archive, T &record) {
  gpuproof::engine::forEachField(record, [&](auto &field) {
    // Where a log goes is no part of a question.
    if constexpr (!std::is_same_v<decltype(field), llvm::raw_ostream *&>)
      archive(field);
  });
}

template <typename Archive> void serialize(Archive & /*archive*/, std::nullptr_t & /*null*/) {}

template <typename Archive, typename T, unsigned N>
void serialize(Archive &archive, llvm::SmallVector<T, N> &list) {
  size_t size = list.size();
  archive(size);
  list.resize(size);
  for (T &element : list)
    archive(element);
}

template <typename Archive, typename Id, typename T>
void serialize(Archive &archive, gpuproof::ir::Table<Id, T> &table) {
  size_t size = table.size();
  archive(size);
  while (table.size() < size)
    table.add({});
  for (T &row : table)
    archive(row);
}

} // namespace cereal
// NOLINTEND(misc-use-internal-linkage)

namespace gpuproof::engine {
namespace {

template <typename... Values> std::string packAll(const Values &...values) {
  std::ostringstream stream;
  cereal::BinaryOutputArchive{stream}(values...);
  return std::move(stream).str();
}

template <typename T> T unpack(const std::string &bytes) {
  std::istringstream stream(bytes);
  T value;
  cereal::BinaryInputArchive{stream}(value);
  return value;
}

} // namespace

std::string pack(const frontend::Translation &translation) { return packAll(translation); }
std::string pack(const host::Reading &reading) { return packAll(reading); }

std::string pack(const Answer &answer) { return packAll(answer); }
std::string pack(const query::Query &query, const verify::Options &options) {
  return packAll(query, options);
}

frontend::Translation unpackTranslation(const std::string &bytes) {
  return unpack<frontend::Translation>(bytes);
}
host::Reading unpackReading(const std::string &bytes) { return unpack<host::Reading>(bytes); }

Answer unpackAnswer(const std::string &bytes) { return unpack<Answer>(bytes); }

} // namespace gpuproof::engine
