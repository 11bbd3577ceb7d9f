#include "clustering/information.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <optional>
#include <utility>

#include "clustering/groups.h"
#include "clustering/k_means.h"
#include "kernels/exponential.h"
#include "kernels/top_k.h"
#include "kernels/vector.h"

namespace shelfwise {
namespace {

constexpr std::uint64_t kStream = 0x51B;
constexpr float kInverseE = 1 / std::numbers::e_v<float>;
/// A pass decides this share of the rows at a time, in parallel, and then moves them.
constexpr int kBatches = 32;
/// A run ends when fewer than one row in this many moves.
constexpr int kSettledRows = 200;
/// Among more rows, each pass leaves this share for good: those that lead most in their cluster.
constexpr int kLeastThinned = 1500;
constexpr double kSureShare = 0.4;
constexpr int kFocusPasses = 3;

/// Takes the mean from `scores`, and returns the sum of their squares.
float centre(std::span<float> scores) {
  const float mean = sum(scores) / static_cast<float>(scores.size());
  for (float& score : scores) score -= mean;
  return dot(scores, scores);
}

/// By how much the best score passes the next.
float leadOf(std::span<float> scores, int best) {
  const float top = std::exchange(scores[best], kNoScore);
  const float next = maximum(scores);
  scores[best] = top;
  return top - next;
}

void dropSurest(Ints& rows, const Floats& leads) {
  Floats sorted;
  for (const int row : rows) sorted.push_back(leads[row]);
  const auto cut = sorted.begin() + static_cast<int>((1 - kSureShare) * sizeOf(sorted));
  std::nth_element(sorted.begin(), cut, sorted.end());
  std::erase_if(rows, [&](int row) { return leads[row] > *cut; });
}

}  // namespace

TermProfiles::TermProfiles(const Matrix& sums, Floats totals)
    : sums_(sums.rows, roundUp(sums.columns)), totals_(std::move(totals)) {
  totals_.resize(sums_.columns);
  for (int term = 0; term < sums.rows; ++term) {
    std::ranges::copy(sums.row(term), sums_.row(term).begin());
  }
}

void TermProfiles::add(SparseRow row, int cluster, float weight) {
  if (row.empty()) return;
  const float factor = weight / sum(row.values);
  for (int at = 0; at < row.size(); ++at)
    sums_(row.indices[at], cluster) += factor * row.values[at];
  totals_[cluster] += weight;
}

template <Float4 (*kLog)(Float4)>
void TermProfiles::gainsBy(SparseRow row, int own, float weight, std::span<float> result) const {
  if (row.empty()) return (void)std::ranges::fill(result, 0.0F);
  const float inverse = 1 / sum(row.values);
  const float* sums = sums_.values.data();
  const std::ptrdiff_t stride = width();
  const auto leftAt = [&](int first) {
    return Int4{0, 1, 2, 3} + first == own ? splat(weight) : splat(0);
  };
  // Two groups of lanes share each entry's reading. An odd last group is done twice.
  for (int first = 0; first < width(); first += 2 * kLanes) {
    const int second = std::min(first + kLanes, width() - kLanes);
    const std::array<Float4, 2> left = {leftAt(first), leftAt(second)};
    std::array<Float4, 2> gain = {};
    const auto gainOf = [](Float4 x, const float* sum, Float4 own) {
      return x * kLog(max4(load(sum) - own * x, splat(0)) + x * kInverseE);
    };
    for (int at = 0; at < row.size(); ++at) {
      const Float4 x = splat(row.values[at] * inverse);
      const float* ofTerm = sums + row.indices[at] * stride;
      gain[0] += gainOf(x, ofTerm + first, left[0]);
      gain[1] += gainOf(x, ofTerm + second, left[1]);
    }
    store(&result[first], gain[0] - gainOf(splat(1), &totals_[first], left[0]));
    store(&result[second], gain[1] - gainOf(splat(1), &totals_[second], left[1]));
  }
}

void TermProfiles::gains(SparseRow row, int own, float weight, std::span<float> result) const {
  gainsBy<log4>(row, own, weight, result);
}

void TermProfiles::roughGains(SparseRow row, int own, float weight, std::span<float> result) const {
  gainsBy<roughLog4>(row, own, weight, result);
}

Floats focusOf(const SparseMatrix& sums, const Floats& uses, const Floats& sizes) {
  // As many uses as this are added to each term, spread as the documents are.
  constexpr float kPriorUses = 2;
  constexpr float kLeastFocus = 0.02F;
  Floats shares = sizes;
  scale(shares, 1 / sum(sizes));
  const float entropy = entropyOf(sizes);
  Floats focus(uses.size(), 1);
  for (int term = 0; term < sizeOf(uses) && entropy > 0; ++term) {
    const SparseRow row = sums.row(term);
    const float total = std::max(sum(row.values), 1e-12F);
    const float prior = kPriorUses / (uses[term] + kPriorUses);
    float divergence = 0;
    float absent = 1;
    for (int at = 0; at < row.size(); ++at) {
      const float usual = shares[row.indices[at]];
      const float share = (1 - prior) * row.values[at] / total + prior * usual;
      divergence += share * std::log(share / usual);
      absent -= usual;
    }
    divergence += absent * prior * std::log(prior);
    focus[term] = std::max(divergence, 0.0F) / entropy + kLeastFocus;
  }
  return focus;
}

Task<> refineByInformation(Context& context, const Points& points, const SparseMatrix& terms,
                           Ints& assignments, int clusters, int passes) {
  const float vectorShare = points.vectorShare;
  const int count = points.size();
  const Floats& weights = points.weights;
  TermProfiles profiles(Matrix(terms.columns, clusters), {});
  Ints sizes(clusters);
  for (int row = 0; row < count; ++row) {
    if (assignments[row] < 0) continue;
    profiles.add(terms.row(row), assignments[row], weights[row]);
    ++sizes[assignments[row]];
  }
  const Points vectors = vectorShare > 0 ? points.onlyVectors() : Points();
  std::optional<GroupSums> sums;
  if (vectorShare > 0) sums.emplace(vectors, assignments, clusters);

  Ints order = sequence(count);
  context.random(kStream).shuffle(order);
  const int batch = (count + kBatches - 1) / kBatches;
  const double work =
      profiles.width() * (6.0 * terms.entries() / count + 4.0 * vectors.vectors.columns);
  Matrix gains(batch, profiles.width());
  Matrix cosines(sums ? batch : 0, profiles.width());
  Floats leads(count);
  double gainSquares = 1e-12;
  double cosineSquares = 1e-12;

  for (int pass = 0; pass < passes; ++pass) {
    int moved = 0;
    for (int first = 0; first < sizeOf(order); first += batch) {
      const auto members = std::span(order).subspan(first, std::min(batch, sizeOf(order) - first));
      const auto score = [&](int begin, int end, int /*thread*/) {
        for (int i = begin; i < end; ++i) {
          const int row = members[i];
          profiles.roughGains(terms.row(row), assignments[row], weights[row], gains.row(i));
          if (!sums) continue;
          std::ranges::copy(sums->scores(row, row + 1, assignments).values, cosines.row(i).begin());
        }
      };
      co_await context.forRanges(sizeOf(members), work, score);
      for (int i = 0; i < sizeOf(members) && sums; ++i) {
        gainSquares += centre(gains.row(i).first(clusters));
        cosineSquares += centre(cosines.row(i).first(clusters));
      }
      const auto ratio = static_cast<float>(std::sqrt(gainSquares / cosineSquares));
      for (int i = 0; i < sizeOf(members); ++i) {
        const int row = members[i];
        const auto scores = gains.row(i).first(clusters);
        if (sums) addScaled(scores, ratio * vectorShare / (1 - vectorShare), cosines.row(i));
        const int from = assignments[row];
        const int to = largestAt(scores);
        leads[row] = to == from ? leadOf(scores, to) : 0;
        if (from >= 0 && (scores[to] <= scores[from] || sizes[from] == 1)) continue;
        if (from >= 0) {
          profiles.add(terms.row(row), from, -weights[row]);
          if (sums) sums->add(row, from, -1);
          --sizes[from];
        }
        profiles.add(terms.row(row), to, weights[row]);
        if (sums) sums->add(row, to, 1);
        ++sizes[assignments[row] = to];
        ++moved;
      }
    }
    if (moved <= count / kSettledRows) break;
    if (sizeOf(order) >= kLeastThinned) dropSurest(order, leads);
  }
}

Task<> refine(Context& context, const Points& points, Ints& assignments, int clusters, int passes) {
  if (!points.hasTerms())
    return refineByCentres(context, points, assignments, clusters, passes, Rule::kCosine);
  return refineByInformation(context, points, points.terms, assignments, clusters, passes);
}

Task<> refineInFocus(Context& context, const Points& points, Ints& assignments, int clusters,
                     int rounds) {
  const Ints counts = columnCounts(points.terms);
  const Floats uses(counts.begin(), counts.end());
  SparseMatrix terms = points.terms;
  for (int round = 0; round < rounds; ++round) {
    Matrix sums(terms.columns, clusters);
    for (int row = 0; row < terms.rows; ++row) {
      for (const int term : terms.row(row).indices) ++sums(term, assignments[row]);
    }
    const Floats focus = focusOf(toSparse(sums), uses, sizesOf(points, assignments, clusters));
    for (int at = 0; at < terms.entries(); ++at) {
      terms.values[at] = points.terms.values[at] * focus[terms.indices[at]];
    }
    co_await context.spend(4 * kScalarWork * terms.entries());
    co_await refineByInformation(context, points, terms, assignments, clusters, kFocusPasses);
  }
}

}  // namespace shelfwise
