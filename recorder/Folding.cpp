#include "recorder/Folding.h"

#include "recording/Quantities.h"

#include <llvm/ADT/STLExtras.h>

#include <cmath>
#include <numeric>
#include <set>

namespace gpuproof::recorder {
namespace {

using namespace recording;

/// Holds any `left - factor * right`.
using Wide = __int128;
/// The quantities of a launch.
using Row = std::vector<int64_t>;
using SharedRow = std::shared_ptr<const Row>;

/// Each pair of them costs time in every launch.
constexpr size_t MaxRelatedColumns = 12;
constexpr int64_t MaxFactor = int64_t{1} << 32;

/// `left - factor * right`, of two columns. With a factor of 0 it is one column.
struct Form {
  size_t left;
  int64_t factor = 0;
  size_t right = 0;

  Wide of(const Row &row) const { return row[left] - Wide{factor} * row[right]; }
};

/// The values of a form in some launches.
struct Spread {
  Spread(const Form &form, const SharedRow &row)
      : min(form.of(*row)), max(min), atMin(row), atMax(row) {}

  /// The order of the rows breaks ties, so that the order of the launches does not.
  void add(Wide value, const SharedRow &row) {
    if (stride != 1)
      stride = std::gcd(stride, static_cast<uint64_t>(value < min ? min - value : value - min));
    if (std::tie(value, *row) < std::tie(min, *atMin))
      std::tie(min, atMin) = std::tie(value, row);
    if (std::tie(value, *row) > std::tie(max, *atMax))
      std::tie(max, atMax) = std::tie(value, row);
  }

  void add(const Spread &other) {
    add(other.min, other.atMin);
    add(other.max, other.atMax);
    stride = std::gcd(stride, other.stride);
  }

  Wide width() const { return max - min; }

  Wide min;
  Wide max;
  SharedRow atMin;
  SharedRow atMax;
  /// Only that of a single column means anything.
  uint64_t stride = 0;
};

/// Launches that agree in all columns that are not folded.
struct Group {
  uint64_t count = 0;
  SharedRow anyRow;
  /// One for each form.
  std::vector<Spread> spreads;

  std::vector<SharedRow> extremes() const {
    std::vector<SharedRow> rows = {anyRow};
    for (const Spread &spread : spreads)
      rows.insert(rows.end(), {spread.atMin, spread.atMax});
    return rows;
  }
};

/// The slope of `left` over `right`, between the rows at the two ends of `right`.
int64_t fitFactor(const std::vector<SharedRow> &rows, size_t left, size_t right) {
  Spread ends({right}, rows.front());
  for (const SharedRow &row : rows)
    ends.add((*row)[right], row);
  const auto rise = static_cast<double>(Wide{(*ends.atMax)[left]} - (*ends.atMin)[left]);
  const double slope = ends.width() == 0 ? 0 : rise / static_cast<double>(ends.width());
  return std::abs(slope) < MaxFactor ? std::llround(slope) : 0;
}

} // namespace

/// The launches of one shape, with a column for each quantity.
class LaunchSet::Table {
public:
  explicit Table(std::vector<Quantity> quantities) : quantities(std::move(quantities)) {}

  void add(Row numbers) {
    const auto row = std::make_shared<const Row>(std::move(numbers));
    Group &group = groups[keyOf(*row)];
    if (group.count++ > 0) {
      for (auto [form, spread] : llvm::zip_equal(forms, group.spreads))
        spread.add(form.of(*row), row);
      return;
    }
    group.anyRow = row;
    addSpreads(group);
    while (groups.size() > (folded.empty() ? MaxExactLaunches : MaxGroups))
      fold(mostVariedColumn());
  }

  void finish(const Launch &shape, Kernel &kernel) const {
    const auto launchOf = [&](const Row &row) {
      Launch launch = shape;
      for (auto [quantity, number] : llvm::zip_equal(quantities, row))
        set(launch, quantity, number);
      return launch;
    };
    for (const Group &group : llvm::make_second_range(groups)) {
      FoldedLaunches result{.count = group.count};
      std::set<Row> samples;
      describe(group, result, samples);
      if (result.ranges.empty()) {
        kernel.launches.push_back({launchOf(*group.anyRow), group.count});
        continue;
      }
      llvm::transform(samples, std::back_inserter(result.samples), launchOf);
      kernel.folded.push_back(std::move(result));
    }
  }

private:
  Row keyOf(Row row) const {
    for (const size_t column : folded)
      row[column] = 0;
    return row;
  }

  size_t mostVariedColumn() const {
    std::vector<std::set<int64_t>> values(quantities.size());
    for (const Row &key : llvm::make_first_range(groups))
      for (auto [seen, number] : llvm::zip_equal(values, key))
        seen.insert(number);
    return std::ranges::max_element(values, {}, &std::set<int64_t>::size) - values.begin();
  }

  /// A new form has a column that is the same throughout the group. So it is least and greatest
  /// where its other column is, and the rows that the group has kept give its exact bounds.
  void addSpreads(Group &group) const {
    const std::vector<SharedRow> rows = group.extremes();
    for (const Form &form : llvm::drop_begin(forms, group.spreads.size())) {
      Spread &spread = group.spreads.emplace_back(form, rows.front());
      for (const SharedRow &row : rows)
        spread.add(form.of(*row), row);
    }
  }

  void addForms(size_t column) {
    std::vector<SharedRow> rows;
    for (const Group &group : llvm::make_second_range(groups))
      llvm::append_range(rows, group.extremes());
    forms.push_back({column});
    if (folded.size() >= MaxRelatedColumns)
      return;
    for (const size_t other : folded) {
      const auto [first, second] = std::minmax(column, other);
      forms.insert(forms.end(), {{first, 1, second}, {first, -1, second}});
      for (const auto &[left, right] : {std::pair(first, second), std::pair(second, first)})
        if (const int64_t factor = fitFactor(rows, left, right); std::abs(factor) > 1)
          forms.push_back({left, factor, right});
    }
  }

  void fold(size_t column) {
    addForms(column);
    folded.push_back(column);
    for (auto &[key, group] : std::exchange(groups, {})) {
      addSpreads(group);
      const auto [entry, isNew] = groups.try_emplace(keyOf(key), group);
      if (isNew)
        continue;
      entry->second.count += group.count;
      for (auto [spread, other] : llvm::zip_equal(entry->second.spreads, group.spreads))
        spread.add(other);
    }
  }

  /// Whether the bounds say much more than the ranges of the two columns. A fitted factor makes any
  /// two columns that rise together look related, so it must fit well.
  static bool isWorthKeeping(const Form &form, const Spread &spread, Wide leftWidth,
                             Wide rightWidth) {
    const Wide implied = leftWidth + std::abs(form.factor) * rightWidth;
    return leftWidth > 0 && rightWidth > 0 && spread.min >= INT64_MIN && spread.max <= INT64_MAX &&
           (std::abs(form.factor) == 1 ? 4 * spread.width() <= 3 * implied
                                       : 16 * spread.width() <= implied);
  }

  void describe(const Group &group, FoldedLaunches &result, std::set<Row> &samples) const {
    const auto addSamples = [&](const Spread &spread) {
      for (const SharedRow &row : {spread.atMin, spread.atMax})
        if (samples.size() < MaxSamples)
          samples.insert(*row);
    };
    std::vector<Wide> widths(quantities.size());
    for (auto [form, spread] : llvm::zip_equal(forms, group.spreads))
      if (form.factor == 0 && spread.width() > 0) {
        widths[form.left] = spread.width();
        result.ranges.push_back({quantities[form.left], static_cast<int64_t>(spread.min),
                                 static_cast<int64_t>(spread.max), spread.stride});
        addSamples(spread);
      }
    for (auto [form, spread] : llvm::zip_equal(forms, group.spreads))
      if (form.factor != 0 && isWorthKeeping(form, spread, widths[form.left], widths[form.right])) {
        result.relations.push_back({quantities[form.left], form.factor, quantities[form.right],
                                    static_cast<int64_t>(spread.min),
                                    static_cast<int64_t>(spread.max)});
        addSamples(spread);
      }
    llvm::sort(result.ranges);
    llvm::sort(result.relations);
  }

  std::vector<Quantity> quantities;
  /// The columns in which the launches of a group may differ.
  std::vector<size_t> folded;
  /// Of the folded columns.
  std::vector<Form> forms;
  /// By their rows, with 0 in the folded columns.
  std::map<Row, Group> groups;
};

LaunchSet::LaunchSet() = default;
LaunchSet::~LaunchSet() = default;

void LaunchSet::add(Launch launch) {
  std::vector<Quantity> quantities = quantitiesOf(launch);
  Row row;
  row.reserve(quantities.size());
  for (const Quantity &quantity : quantities) {
    row.push_back(get(launch, quantity));
    set(launch, quantity, 0);
  }
  std::unique_ptr<Table> &table = tables[std::move(launch)];
  if (!table)
    table = std::make_unique<Table>(std::move(quantities));
  table->add(std::move(row));
}

void LaunchSet::finish(Kernel &kernel) const {
  for (const auto &[shape, table] : tables)
    table->finish(shape, kernel);
  llvm::sort(kernel.launches);
  llvm::sort(kernel.folded);
}

} // namespace gpuproof::recorder
