#include "clustering/groups.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "clustering/k_means.h"
#include "kernels/top_k.h"
#include "kernels/vector.h"

namespace shelfwise {
namespace {

/// A pass decides this share of the rows at a time, in parallel, and then moves them.
constexpr int kBatches = 8;
/// Refining ends when fewer than one row in this many moves.
constexpr int kSettledRows = 200;

}  // namespace

float meanOfPairs(float size, float pairs, float selves) {
  return (std::max(pairs, 0.0F) + 1) / (std::max(size * size - selves, 0.0F) + 1);
}

int renumber(Ints& groups) {
  if (groups.empty()) return 0;
  Ints numbers(std::ranges::max(groups) + 1);
  for (const int group : groups) {
    if (group >= 0) numbers[group] = 1;
  }
  int count = 0;
  for (int& number : numbers) count += std::exchange(number, count);
  for (int& group : groups) group = group < 0 ? -1 : numbers[group];
  return count;
}

Floats sizesOf(const Points& points, const Ints& groups, int count) {
  Floats sizes(count);
  for (int row = 0; row < points.size(); ++row) {
    if (groups[row] >= 0) sizes.at(groups[row]) += points.weights[row];
  }
  return sizes;
}

float entropyOf(const Floats& sizes) {
  const float total = sum(sizes);
  float entropy = 0;
  for (const float size : sizes) entropy -= size > 0 ? size / total * std::log(size / total) : 0;
  return entropy;
}

Scoring::Scoring(Rule rule, float size, float cohesion) {
  constexpr float kSizePower = 0.1F;
  constexpr float kTightPower = 0.2F;
  // A cluster of unit vectors varies in about this many directions.
  constexpr float kDirections = 50;
  if (size < 0.5F) {
    offset = rule == Rule::kDistanceAndSize ? -1 : 0;
  } else if (rule == Rule::kDistanceAndSize) {
    factor = 1 / size;
    offset = std::log(size) / kDirections - cohesion / 2;
  } else {
    factor = 1 / (size * std::sqrt(cohesion));
    if (rule == Rule::kCosineAndSize) factor *= std::pow(size, kSizePower);
    if (rule == Rule::kTight) factor *= std::pow(size, kTightPower);
  }
}

GroupSums::GroupSums(const Points& points, const Ints& groups, int count, Rule rule)
    : points_(points),
      rule_(rule),
      sums_(points.rows().width, roundUp(count)),
      sizes_(sizesOf(points, groups, sums_.columns)),
      selves_(sums_.columns),
      pairs_(sums_.columns),
      factors_(sums_.columns),
      offsets_(sums_.columns) {
  for (int row = 0; row < points.size(); ++row) {
    if (groups[row] < 0) continue;
    points.rows().addToColumn(sums_, groups[row], points.weights[row], row);
    selves_[groups[row]] += points.weights[row] * points.weights[row];
  }
  for (int j = 0; j < sums_.rows; ++j) {
    const float* sums = sums_.row(j).data();
    for (int c = 0; c < sums_.columns; c += kLanes) {
      store(&pairs_[c], load(&pairs_[c]) + load(sums + c) * load(sums + c));
    }
  }
  addScaled(pairs_, -1, selves_);
  for (int group = 0; group < count; ++group) rescore(group);
}

void GroupSums::rescore(int group) {
  const float size = sizes_[group];
  const Scoring scoring(rule_, size, meanOfPairs(size, pairs_[group], selves_[group]));
  factors_[group] = scoring.factor;
  offsets_[group] = scoring.offset;
}

void GroupSums::add(int row, int group, float sign) {
  const float weight = points_.weights[row];
  const float others = points_.rows().dotColumn(sums_, group, row) - (sign < 0 ? weight : 0);
  points_.rows().addToColumn(sums_, group, sign * weight, row);
  pairs_[group] += sign * 2 * weight * others;
  selves_[group] += sign * weight * weight;
  sizes_[group] += sign * weight;
  rescore(group);
}

Matrix GroupSums::scores(int begin, int end, const Ints& groups) const {
  Matrix result = points_.rows().times(begin, end, sums_);
  for (int row = begin; row < end; ++row) {
    float* scores = result.row(row - begin).data();
    const int own = groups[row];
    const float weight = points_.weights[row];
    const float others = own < 0 ? 0 : scores[own] - weight;
    for (int c = 0; c < sums_.columns; c += kLanes) {
      store(scores + c, load(scores + c) * load(&factors_[c]) + load(&offsets_[c]));
    }
    if (own < 0) continue;
    const float size = sizes_[own] - weight;
    const float pairs = pairs_[own] - 2 * weight * others;
    const Scoring without(rule_, size, meanOfPairs(size, pairs, selves_[own] - weight * weight));
    scores[own] = others * without.factor + without.offset;
  }
  return result;
}

Task<Leads> leadsOf(Context& context, const Points& points, const Ints& groups, int count,
                    Rule rule) {
  const GroupSums sums(points, groups, count, rule);
  Leads leads;
  leads.own = leads.next = Floats(points.size());
  const auto measure = [&](int begin, int end, int /*thread*/) {
    Matrix scores = sums.scores(begin, end, groups);
    for (int row = begin; row < end; ++row) {
      leads.own[row] = std::exchange(scores(row - begin, groups[row]), -1.0F);
      leads.next[row] = maximum(scores.row(row - begin).first(count));
    }
  };
  co_await context.forRanges(points.size(), points.rows().work(count) + 4.0 * count, measure, 16);
  co_return leads;
}

Task<> refineByCentres(Context& context, const Points& points, Ints& groups, int count, int passes,
                       Rule rule) {
  GroupSums sums(points, groups, count, rule);
  const int size = points.size();
  const int batch = (size + kBatches - 1) / kBatches;
  Ints wanted(size);
  for (int pass = 0; pass < passes; ++pass) {
    int moved = 0;
    for (int first = 0; first < size; first += batch) {
      const int last = std::min(first + batch, size);
      const auto decide = [&](int begin, int end, int /*thread*/) {
        const Matrix scores = sums.scores(first + begin, first + end, groups);
        for (int row = first + begin; row < first + end; ++row) {
          const auto own = scores.row(row - first - begin).first(count);
          const bool stays = groups[row] >= 0 && own[groups[row]] >= maximum(own) - 1e-6F;
          wanted[row] = stays ? groups[row] : largestAt(own);
        }
      };
      co_await context.forRanges(last - first, points.rows().work(count) + 4.0 * count, decide, 16);
      for (int row = first; row < last; ++row) {
        const int from = groups[row];
        if (wanted[row] == from || (from >= 0 && sums.size(from) <= points.weights[row])) continue;
        if (from >= 0) sums.add(row, from, -1);
        sums.add(row, groups[row] = wanted[row], 1);
        ++moved;
        co_await context.spend(16 * points.rows().work(0));
      }
    }
    if (moved <= size / kSettledRows) break;
  }
}

Task<GroupLinks> GroupLinks::of(Context& context, const Points& points, const Ints& groups,
                                int count) {
  GroupLinks result;
  result.links_ = Matrix(count, roundUp(count));
  result.sizes_ = sizesOf(points, groups, count);
  result.selves_ = result.squares_ = Floats(count);
  const Rows rows = points.rows();
  Matrix sums(rows.width, roundUp(count));
  std::vector<Ints> members(count);
  for (int row = 0; row < points.size(); ++row) {
    if (groups[row] < 0) continue;
    rows.addToColumn(sums, groups[row], points.weights[row] * points.lengths[row], row);
    members[groups[row]].push_back(row);
  }
  const auto link = [&](int begin, int end, int /*thread*/) {
    Matrix total(1, rows.width);
    for (int group = begin; group < end; ++group) {
      std::ranges::fill(total.values, 0.0F);
      float own = 0;
      for (const int row : members[group]) {
        const float factor = points.weights[row] * points.lengths[row];
        rows.addTo(total.values, factor, row);
        own += factor * factor;
        result.selves_[group] += points.weights[row] * points.weights[row];
        result.squares_[group] += factor * points.lengths[row];
      }
      addRows(result.links_.row(group), toSparse(total).row(0), sums);
      result.links_(group, group) -= own;
    }
  };
  const double work = rows.work(count) * points.size() / std::max(count, 1) + 8.0 * rows.width;
  co_await context.forRanges(count, work, link);
  co_return result;
}

float GroupLinks::cosine(int a, int b) const {
  const float square = meanOfPairs(sizes_[a], links_(a, a), selves_[a]) *
                       meanOfPairs(sizes_[b], links_(b, b), selves_[b]);
  return links_(a, b) / (sizes_[a] * sizes_[b] * std::sqrt(square));
}

float GroupLinks::closest() const {
  float most = -1;
  for (int a = 0; a < links_.rows; ++a) {
    for (int b = 0; b < a; ++b) most = std::max(most, cosine(a, b));
  }
  return most;
}

int GroupLinks::merge(Ints& groups, int wanted, float leastCosine) {
  const int count = links_.rows;
  Ints into = sequence(count);
  const float usual = sum(sizes_) / static_cast<float>(wanted);
  const float leastReal = std::clamp(std::floor(usual / 12), usual < 7 ? 2.0F : 3.0F, 6.0F);
  bool keepsReal = false;
  // Minus half the mean squared distance between the members of the two.
  const auto affinity = [&](int a, int b) {
    if (a == b || into[b] != b || (leastCosine > -1 && cosine(a, b) < leastCosine)) return kNoScore;
    if (keepsReal && std::min(sizes_[a], sizes_[b]) >= leastReal) return kNoScore;
    return links_(a, b) / (sizes_[a] * sizes_[b]) -
           (squares_[a] / sizes_[a] + squares_[b] / sizes_[b] - 2) / 2;
  };
  Floats best(count);
  Ints partners(count);
  const auto consider = [&](int a, int b) {
    if (const float value = affinity(a, b); value > best[a]) best[a] = value, partners[a] = b;
  };
  const auto search = [&](int a) {
    best[a] = kNoScore;
    for (int b = 0; b < count; ++b) consider(a, b);
  };

  for (int left = count; left > wanted; --left) {
    int real = 0;
    for (int c = 0; c < count; ++c) real += int{into[c] == c && sizes_[c] >= leastReal};
    const bool keptReal = std::exchange(keepsReal, real == wanted);
    if (keptReal != keepsReal || left == count) {
      for (int c = 0; c < count; ++c) {
        if (into[c] == c) search(c);
      }
    }
    const int a = largestAt(best);
    const int b = partners[a];
    if (best[a] == kNoScore) break;
    addScaled(links_.row(a), 1, links_.row(b));
    for (int c = 0; c < count; ++c) links_(c, a) += links_(c, b);
    sizes_[a] += sizes_[b];
    selves_[a] += selves_[b];
    squares_[a] += squares_[b];
    std::ranges::replace(into, b, a);
    best[b] = kNoScore;
    for (int c = 0; c < count; ++c) {
      if (into[c] != c) continue;
      if (c == a || partners[c] == a || partners[c] == b) {
        search(c);
      } else {
        consider(c, a);
      }
    }
  }
  for (int& group : groups) group = group < 0 ? -1 : into[group];
  return renumber(groups);
}

}  // namespace shelfwise
