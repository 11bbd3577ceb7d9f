#include "clustering/survey.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "factorization/truncated_svd.h"
#include "kernels/vector.h"

namespace shelfwise {
namespace {

constexpr std::uint64_t kStream = 0x5E7;
constexpr int kMostPoints = 12'000;
constexpr int kMostEntries = 500'000;
constexpr int kLeastPoints = 3000;
constexpr int kLeastInHead = 700;

int rowsWithin(const Points& points, std::span<const int> order, int most, int entries, int least) {
  int rows = 0;
  for (; rows < sizeOf(order) && (rows < least || (rows < most && entries > 0)); ++rows) {
    entries -= points.terms.row(order[rows]).size();
  }
  return rows;
}

/// The first `count` columns of each side by side, at unit length. A row that they miss altogether
/// gets the first direction, as k-means needs a unit row.
Matrix join(ConstView left, ConstView right, int count, float rightShare) {
  const int first = std::min(count, left.columns);
  Matrix joined(right.rows, first + std::min(count, right.columns));
  for (int i = 0; i < joined.rows; ++i) {
    const auto row = joined.row(i);
    std::ranges::copy(left.row(i).first(first), row.begin());
    std::ranges::copy(right.row(i).first(joined.columns - first), row.begin() + first);
    if (first > 0 && first < joined.columns) {
      normalize(row.first(first));
      normalize(row.subspan(first));
      scale(row.subspan(first), std::sqrt(rightShare / (1 - rightShare)));
    }
    if (normalize(row) == 0) row[0] = 1;
  }
  return joined;
}

Task<Matrix> directionsOf(Context& context, Rows rows, int count, const char* phase) {
  if (rows.width == 0) co_return Matrix(rows.count, 0);
  co_return std::move((co_await truncatedSvd(context, rows, count, phase)).documents);
}

}  // namespace

int usualDirections(int points) {
  return std::clamp(static_cast<int>(std::lround(2 * std::sqrt(points))), 16, 100);
}

double surveyBytes(int points, int entries, int terms, int dimensions, int clusters) {
  const double perPoint = 1 + static_cast<double>(entries) / std::max(points, 1);
  const double least = std::max(kLeastPoints, 10 * clusters);
  const double drawn = std::min<double>(
      points, std::clamp(kMostEntries / perPoint, least, std::max<double>(least, kMostPoints)));
  const double directions = usualDirections(static_cast<int>(drawn)) + 8;
  const double sample = drawn * (32 * perPoint + 8 * dimensions + 12 * directions);
  const double reduction = 10 * (drawn + terms + dimensions) * directions;
  // Parts are made of the sample's first points, which use only some of the terms.
  const double parts = std::min(drawn / 2, clusters + 300.0);
  const double used = std::min<double>(terms, 20 * std::sqrt(drawn * perPoint)) + directions;
  const double paired = dimensions > 0 ? std::min(drawn, 2000.0) : 0;
  const double search = 12 * parts * (used + parts) + 4 * paired * paired;
  return sample + std::max({reduction, search, 12.0 * (terms + dimensions) * (clusters + 4)});
}

Task<Survey> Survey::of(Context& context, const Points& points, int least, const char* phase) {
  Survey survey;
  survey.drawn = sequence(points.size());
  context.random(kStream).shuffle(survey.drawn);
  survey.drawn.resize(
      rowsWithin(points, survey.drawn, kMostPoints, kMostEntries, std::max(least, kLeastPoints)));
  const Ints uses = columnCounts(points.terms);
  const auto isConnected = [&](int row) {
    const auto isShared = [&](int term) { return uses[term] > 1; };
    return points.hasVectors() || std::ranges::any_of(points.terms.row(row).indices, isShared);
  };
  Ints lone;
  std::erase_if(survey.drawn, [&](int row) {
    if (isConnected(row)) return false;
    lone.push_back(row);
    return true;
  });
  survey.connected = sizeOf(survey.drawn);
  survey.drawn.insert(survey.drawn.end(), lone.begin(), lone.end());
  Points& sample = survey.sample = points.select(survey.drawn);
  const int count = usualDirections(sample.size());
  survey.termDirections = co_await directionsOf(context, sample.terms, count, phase);
  if (sample.hasTerms()) phase = nullptr;
  Matrix vectors = co_await directionsOf(context, sample.vectors, count, phase);
  for (int i = 0; i < vectors.rows && sample.hasVectors(); ++i) {
    if (normalize(vectors.row(i)) == 0) vectors(i, 0) = 1;
    scale(vectors.row(i), norm(sample.vectors.row(i)));
  }
  sample.vectors = std::move(vectors);
  co_return survey;
}

Points Survey::head(int most, int entries, int clusters) const {
  const Ints order = sequence(std::min(std::max(connected, clusters), sample.size()));
  const int rows = rowsWithin(sample, order, most, entries, std::max(5 * clusters, kLeastInHead));
  Points points = sample.select(sequence(rows));
  points.terms = selectColumns(points.terms, usedColumns(points.terms));
  return points;
}

Matrix Survey::leading(int rows, int directions) const {
  return join(termDirections.view().rowRange(0, rows), sample.vectors.view().rowRange(0, rows),
              directions, sample.vectorShare);
}

Survey Survey::onlyTerms() const {
  Survey alone = *this;
  alone.sample = sample.onlyTerms();
  return alone;
}

Survey Survey::onlyVectors() const {
  Survey alone = *this;
  alone.sample = sample.onlyVectors();
  alone.termDirections = Matrix(sample.size(), 0);
  return alone;
}

int Survey::directions() const { return std::max(termDirections.columns, sample.vectors.columns); }

Task<Points> reduce(Context& context, const Points& points, int dimensions) {
  const Matrix terms = co_await directionsOf(context, points.terms, dimensions, "reducing");
  Matrix vectors = points.vectors;
  if (vectors.columns > dimensions) {
    const char* phase = points.hasTerms() ? nullptr : "reducing";
    vectors = co_await directionsOf(context, points.vectors, dimensions, phase);
  }
  Points reduced = points;
  reduced.terms = selectColumns(points.terms, {});
  reduced.vectors = join(terms, vectors, dimensions, points.vectorShare);
  reduced.vectorShare = 1;
  co_return reduced;
}

}  // namespace shelfwise
