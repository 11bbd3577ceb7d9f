#include "clustering/centres.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "clustering/information.h"
#include "clustering/k_means.h"
#include "core/error.h"
#include "kernels/top_k.h"
#include "kernels/vector.h"

namespace shelfwise {
namespace {

constexpr float kLargestSum = 1e7F;
constexpr float kSmallShare = 0.6F;

float cosine(float product, float length) {
  return length > 1e-6F ? std::clamp(product / length, -1.0F, 1.0F) : 0;
}

bool allWithin(const Floats& values, float least, float most) {
  return std::ranges::all_of(values, [=](float x) { return x >= least && x <= most; });
}

}  // namespace

/// Points, and the sums, with only the terms that the points use: a few points then cost little.
struct Centres::Batch {
  Points points;
  Ints terms;
  /// Columns × centres.
  Matrix sums;
};

Centres::Centres(Weighting weighting, Rule rule)
    : weighting_(std::move(weighting)),
      rule_(rule),
      sums_(sizeOf(weighting_.idf) + sizeOf(weighting_.mean)),
      uses_(weighting_.idf.size()) {}

Centres Centres::load(const Tensors& tensors, int terms, int dimensions, int count) {
  const bool isWhole = tensors.has("sizes");
  Weighting weighting;
  weighting.idf = tensors.floats("idf", terms);
  weighting.split = tensors.whole("split", 0, terms);
  weighting.mean = isWhole ? tensors.floats("mean", dimensions) : Floats(dimensions);
  weighting.vectorShare = dimensions > 0 ? 1 : 0;
  int rule = 0;
  if (isWhole) {
    weighting.unknownIdf = tensors.number("unknown_idf", 0, 100);
    weighting.spread = tensors.number("spread", 1e-4F, 2);
    weighting.vectorShare = tensors.number("vector_share", 0, 1);
    rule = tensors.whole("rule", 0, static_cast<int>(Rule::kDistanceAndSize));
  }
  Centres centres(std::move(weighting), static_cast<Rule>(rule));
  const SparseMatrix& sums = centres.sums_ = tensors.sparse("sums", count, terms + dimensions);
  for (int at = 0; at < sums.entries(); ++at) {
    const float least = sums.indices[at] < terms ? 0 : -kLargestSum;
    requireIntact(sums.values[at] >= least && sums.values[at] <= kLargestSum, "sums of documents");
  }
  requireIntact(
      allWithin(centres.weighting_.idf, 1, 100) && allWithin(centres.weighting_.mean, -1, 1),
      "weights of terms and a mean of unit vectors");
  if (isWhole) {
    centres.sizes_ = tensors.floats("sizes", count);
    centres.uses_ = tensors.floats("uses", terms);
    centres.ofVersion1_ = tensors.whole("of_version_1", 0, count);
    requireIntact(
        allWithin(centres.sizes_, 0.5F, kLargestSum) && allWithin(centres.uses_, 0, kLargestSum),
        "counts of documents");
  } else {
    centres.ofVersion1_ = count;
    // Version 1 scaled each row of terms to sum to 1.
    for (int c = 0; c < count; ++c) {
      const auto values = sums.row(c).values;
      centres.sizes_.push_back(
          std::clamp(terms > 0 ? sum(values) : norm(values), 1.0F, kLargestSum));
    }
    const float documents = std::min(sum(centres.sizes_), kLargestSum);
    std::ranges::transform(centres.weighting_.idf, centres.uses_.begin(), [=](float idf) {
      return std::max((1 + documents) * std::exp(1 - idf) - 1, 0.0F);
    });
  }
  centres.prepare();
  return centres;
}

Tensors Centres::tensors() const {
  Tensors tensors;
  tensors.put("sums", sums_);
  tensors.put("sizes", sizes_);
  tensors.put("uses", uses_);
  tensors.put("of_version_1", ofVersion1_);
  tensors.put("rule", static_cast<int>(rule_));
  tensors.put("idf", weighting_.idf);
  tensors.put("split", weighting_.split);
  tensors.put("unknown_idf", weighting_.unknownIdf);
  tensors.put("mean", weighting_.mean);
  tensors.put("spread", weighting_.spread);
  tensors.put("vector_share", weighting_.vectorShare);
  return tensors;
}

void Centres::prepare() {
  byColumn_ = transposed(sums_);
  focus_ = ofVersion1_ == 0 && !sizes_.empty() ? focusOf(byColumn_, uses_, sizes_)
                                               : Floats(uses_.size(), 1);
  focus_.resize(sums_.columns);
  lengths_ = scales_ = Floats(sums_.rows);
  for (int c = 0; c < sums_.rows; ++c) {
    lengths_[c] = norm(sums_.row(c).values);
    scales_[c] = sizes_[c] / std::max(dot(sums_.row(c), focus_), 1e-6F);
  }
}

Centres Centres::with(const Points& points, const Ints& groups, int count) const {
  const Rows rows = points.rows();
  require(rows.width == sums_.columns && sizeOf(groups) == rows.count, "points are of this space");
  std::vector<Ints> members(count);
  for (int row = 0; row < rows.count; ++row) {
    if (groups[row] >= 0) members.at(groups[row]).push_back(row);
  }
  Centres result = *this;
  Matrix total(1, rows.width);
  for (const Ints& group : members) {
    require(!group.empty(), "a centre has members");
    std::ranges::fill(total.values, 0.0F);
    float& size = result.sizes_.emplace_back();
    for (const int row : group) {
      rows.addTo(total.values, points.weights[row], row);
      size += points.weights[row];
      for (const int term : points.terms.row(row).indices)
        result.uses_[term] += points.weights[row];
    }
    result.sums_.appendRow(toSparse(total).row(0));
  }
  result.prepare();
  return result;
}

Centres Centres::widened(const Ints& columnOfTerm, int terms, int split) const {
  const int before = sizeOf(uses_);
  require(sizeOf(columnOfTerm) == before, "each term has a column");
  Weighting weighting = weighting_;
  weighting.idf.assign(terms, std::max({weighting_.unknownIdf, maximum(weighting_.idf), 1.0F}));
  weighting.split = std::max(split, 0);
  Centres result(std::move(weighting), rule_);
  result.sizes_ = sizes_;
  result.ofVersion1_ = ofVersion1_;
  for (int term = 0; term < before; ++term) {
    result.weighting_.idf.at(columnOfTerm[term]) = weighting_.idf[term];
    result.uses_[columnOfTerm[term]] += uses_[term];
  }
  SparseMatrix moved = sums_;
  moved.columns = result.sums_.columns;
  for (int& column : moved.indices) {
    column = column < before ? columnOfTerm[column] : column - before + terms;
  }
  // Transposing twice puts each row in order.
  result.sums_ = transposed(transposed(moved));
  result.prepare();
  return result;
}

Centres::Batch Centres::batchOf(const Points& points) const {
  require(points.rows().width == sums_.columns, "points are of the centres' space");
  Batch batch{points, usedColumns(points.terms), {}};
  batch.points.terms = selectColumns(points.terms, batch.terms);
  Ints columns = batch.terms;
  for (int j = points.terms.columns; j < sums_.columns; ++j) columns.push_back(j);
  batch.sums = toDense(selectRows(byColumn_, columns));
  return batch;
}

void Centres::measureRow(const Batch& batch, int row, std::span<const float> products,
                         bool isMember, Placement& placement) const {
  const Points& points = batch.points;
  const int own = placement.centres[row];
  const float known = points.known[row];
  const float length = points.lengths[row];
  placement.scores[row] = known * cosine(products[own], lengths_[own]);

  const float weight = isMember ? points.weights[row] : 0;
  float nearest = 0;
  float distance = 4;
  for (int c = 0; c < sums_.rows; ++c) {
    const float left = c == own ? weight : 0;
    const float size = sizes_[c] - left;
    if (size < 0.5F) continue;
    const float product = products[c] - left;
    const float square = std::max(lengths_[c] * lengths_[c] - left * (product + products[c]), 0.0F);
    nearest = std::max(nearest, cosine(product, std::sqrt(square)));
    distance = std::min(distance, length * (length - 2 * product / size) + square / (size * size));
  }
  placement.nearest[row] = nearest;
  if (points.vectorShare >= 0.5F) {
    distance = std::max(distance, 0.05F);
    placement.fits[row] = 1 / (distance * distance);
    return;
  }
  // A member is near a centre, and its words are ones that the collection uses often.
  const SparseRow terms = points.terms.row(row);
  float familiar = 0;
  for (int at = 0; at < terms.size(); ++at) {
    const float others = std::max(uses_[batch.terms[terms.indices[at]]] - weight, 0.0F);
    familiar += terms.values[at] * std::log1p(others);
  }
  familiar = terms.empty() ? 1 : familiar / std::max(sum(terms.values), 1e-6F);
  placement.fits[row] = known * std::sqrt(known * nearest * familiar);
}

Task<Placement> Centres::measure(Context& context, const Points& points, Ints centres) const {
  const Floats zeros(points.size());
  Placement placement{std::move(centres), zeros, zeros, zeros};
  const Batch batch = batchOf(points);
  const Rows rows = batch.points.rows();
  const auto measureRows = [&](int begin, int end, int /*thread*/) {
    const Matrix products = rows.times(begin, end, batch.sums);
    for (int row = begin; row < end; ++row) {
      measureRow(batch, row, products.row(row - begin), true, placement);
    }
  };
  co_await context.forRanges(rows.count, 2 * rows.work(sums_.rows) + 4 * kScalarWork * sums_.rows,
                             measureRows);
  co_return placement;
}

Task<Placement> Centres::place(Context& context, const Points& points, Ints wanted,
                               const Ints& clusterOfCentre) const {
  const int count = sums_.rows;
  require(sizeOf(wanted) == points.size() && sizeOf(clusterOfCentre) == count,
          "points and centres have clusters");
  const Floats zeros(points.size());
  Placement placement{Ints(points.size(), -1), zeros, zeros, zeros};
  if (count == 0) co_return placement;
  const Batch batch = batchOf(points);
  const Rows rows = batch.points.rows();

  const bool byInformation = rule_ == Rule::kCosine && !points.hasVectors();
  SparseMatrix focused = batch.points.terms;
  Matrix focusedSums(byInformation ? focused.columns : 0, count);
  for (int at = 0; at < focused.entries(); ++at) {
    focused.values[at] *= focus_[batch.terms[focused.indices[at]]];
  }
  for (int term = 0; term < focusedSums.rows; ++term) {
    for (int c = 0; c < count; ++c) {
      focusedSums(term, c) = batch.sums(term, c) * focus_[batch.terms[term]] * scales_[c];
    }
  }
  const TermProfiles profiles(focusedSums, sizes_);
  // The gain favours a small cluster for any vague document, so one that is much smaller than most,
  // as a new one is, takes only the documents that are nearest to it.
  const float leastUsual = kSmallShare * dot(sizes_, sizes_) / sum(sizes_);
  const auto isSmall = [&](int c) { return sizes_[c] < leastUsual && c >= ofVersion1_; };
  std::vector<Scoring> scorings;
  for (int c = 0; c < count; ++c) {
    const float pairs = lengths_[c] * lengths_[c] - sizes_[c];
    scorings.emplace_back(rule_, sizes_[c], meanOfPairs(sizes_[c], pairs, sizes_[c]));
  }

  const auto placeRows = [&](int begin, int end, int /*thread*/) {
    const Matrix products = rows.times(begin, end, batch.sums);
    Floats scores(profiles.width());
    for (int row = begin; row < end; ++row) {
      if (points.lengths[row] == 0) continue;
      const auto own = products.row(row - begin);
      for (int c = 0; c < count; ++c) {
        const bool byRule = wanted[row] < 0 && rule_ != Rule::kCosine;
        scores[c] =
            byRule ? own[c] * scorings[c].factor + scorings[c].offset : cosine(own[c], lengths_[c]);
        if (wanted[row] >= 0 && clusterOfCentre[c] != wanted[row]) scores[c] = kNoScore;
      }
      int best = largestAt(std::span(scores).first(count));
      if (wanted[row] < 0 && byInformation && !isSmall(best)) {
        profiles.gains(focused.row(row), -1, 0, scores);
        for (int c = 0; c < count; ++c) scores[c] = isSmall(c) ? kNoScore : scores[c];
        best = largestAt(std::span(scores).first(count));
      }
      placement.centres[row] = best;
      measureRow(batch, row, own, false, placement);
    }
  };
  co_await context.forRanges(rows.count, 4 * rows.work(count) + 4 * kScalarWork * count, placeRows);
  co_return placement;
}

}  // namespace shelfwise
