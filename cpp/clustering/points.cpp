#include "clustering/points.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <unordered_map>

#include "core/error.h"
#include "core/random.h"
#include "kernels/tf_idf.h"
#include "kernels/vector.h"

namespace shelfwise {
namespace {

/// Of the mean, so that a vector which equals it keeps a direction.
constexpr float kCentredShare = 0.999F;

std::uint64_t hashOf(Rows rows, int row) {
  std::uint64_t hash = 0;
  const auto add = [&](std::uint64_t column, float value) {
    if (value != 0) hash += Random(column << 32 | std::bit_cast<std::uint32_t>(value)).bits();
  };
  if (rows.sparse != nullptr) {
    const SparseRow entries = rows.sparse->row(row);
    for (int at = 0; at < entries.size(); ++at) add(entries.indices[at], entries.values[at]);
  }
  for (int j = 0; rows.dense != nullptr && j < rows.dense->columns; ++j) {
    add(rows.width - rows.dense->columns + j, (*rows.dense)(row, j));
  }
  return hash;
}

/// The share of a row's tf-idf length that its known terms have. Tags are always known.
float knownShare(const Weighting& weighting, SparseRow counts, int unknown) {
  float words = 0;
  bool hasTags = false;
  for (int at = 0; at < counts.size(); ++at) {
    hasTags = weighting.split > 0 && counts.indices[at] >= weighting.split;
    if (hasTags) break;
    const float count = counts.values[at];
    const float value =
        (count > 1 ? 1 + std::log(count) : count) * weighting.idf[counts.indices[at]];
    words += value * value;
  }
  const float lost = static_cast<float>(unknown) * weighting.unknownIdf * weighting.unknownIdf;
  const float share = lost > 0 ? words / (words + lost) : 1;
  return std::sqrt(hasTags ? (1 + share) / 2 : share);
}

void learnMean(Weighting& weighting, const Matrix& vectors, const Ints& documents) {
  std::vector<double> total(vectors.columns);
  int count = 0;
  for (const int document : documents) {
    const float length = norm(vectors.row(document));
    if (length == 0) continue;
    ++count;
    for (int j = 0; j < vectors.columns; ++j) total[j] += vectors(document, j) / length;
  }
  if (count < 3) return;
  double square = 0;
  for (int j = 0; j < vectors.columns; ++j) {
    weighting.mean[j] = static_cast<float>(kCentredShare * total[j] / count);
    square += total[j] * total[j] / count / count;
  }
  const double rest = 1 - square * kCentredShare * (2.0 - kCentredShare);
  weighting.spread = static_cast<float>(std::sqrt(std::max(rest, 1e-6)));
}

}  // namespace

Ints usedColumns(const SparseMatrix& matrix) {
  const Ints uses = columnCounts(matrix);
  Ints used = sequence(matrix.columns);
  std::erase_if(used, [&](int column) { return uses[column] == 0; });
  return used;
}

Ints fingerprints(Rows rows) {
  Ints result;
  for (int row = 0; row < rows.count; ++row) {
    const std::uint64_t hash = hashOf(rows, row);
    result.push_back(static_cast<int>(hash >> 32));
    result.push_back(static_cast<int>(hash));
  }
  return result;
}

Points Points::select(std::span<const int> indices) const {
  Points some;
  some.vectorShare = vectorShare;
  some.terms = selectRows(terms, indices);
  some.vectors = selectRows(vectors, indices);
  for (const int index : indices) {
    some.weights.push_back(weights[index]);
    some.lengths.push_back(lengths[index]);
    some.known.push_back(known[index]);
  }
  return some;
}

Points Points::onlyTerms() const {
  Points alone = *this;
  alone.vectors = Matrix(size(), 0);
  alone.vectorShare = 0;
  alone.lengths.assign(size(), 1);
  normalizeRows(alone.terms);
  return alone;
}

Points Points::onlyVectors() const {
  Points alone = *this;
  alone.terms = selectColumns(terms, {});
  alone.vectorShare = 1;
  for (int row = 0; row < size(); ++row) {
    alone.lengths[row] *= normalize(alone.vectors.row(row)) / std::sqrt(vectorShare);
  }
  return alone;
}

Points Weighting::apply(const Documents& documents) const {
  const int count = documents.counts.rows;
  require(documents.vectors.rows == count && sizeOf(documents.unknown) == count &&
              documents.vectors.columns == sizeOf(mean),
          "documents are of the points' space");
  Points points;
  points.terms = tfIdf(documents.counts, idf, split);
  points.vectors = documents.vectors;
  points.weights.assign(count, 1);
  points.vectorShare = vectorShare;
  for (int row = 0; row < count; ++row) {
    const auto vector = points.vectors.row(row);
    const bool hasTerms = !points.terms.row(row).empty();
    const bool hasVector = normalize(vector) > 0;
    if (hasVector) addScaled(vector, -1, mean);
    const float ofTerms = hasTerms ? std::sqrt(1 - vectorShare) : 0;
    const float ofVector = std::sqrt(vectorShare) / spread;
    const float length = std::hypot(ofTerms, ofVector * norm(vector));
    if (hasVector && length > 0) {
      scale(vector, ofVector / length);
      scale(points.terms.rowValues(row), ofTerms / length);
    }
    points.lengths.push_back(hasTerms && !hasVector ? 1 : length);
    points.known.push_back(
        hasVector ? 1 : knownShare(*this, documents.counts.row(row), documents.unknown[row]));
  }
  return points;
}

DistinctPoints::DistinctPoints(const Documents& documents, const Ints& copyOf, bool centresVectors,
                               float shareOfVectors) {
  const int count = documents.counts.rows;
  require(sizeOf(copyOf) == count, "each document has a first copy");
  Ints originals = sequence(count);
  std::erase_if(originals, [&](int document) { return copyOf[document] != document; });
  weighting.idf = inverseDocumentFrequencies(selectRows(documents.counts, originals));
  weighting.split = std::max(documents.split, 0);
  weighting.unknownIdf = 1 + std::log((1 + static_cast<float>(count)) / 2);
  weighting.vectorShare = documents.vectors.columns == 0  ? 0
                          : documents.counts.columns == 0 ? 1
                                                          : shareOfVectors;
  weighting.mean.resize(documents.vectors.columns);
  if (centresVectors) learnMean(weighting, documents.vectors, originals);
  const Points all = weighting.apply(documents);

  std::unordered_map<std::uint64_t, int> seen = {{0, -1}};
  Floats counts;
  for (int document = 0; document < count; ++document) {
    if (copyOf[document] != document) {
      pointOf.push_back(pointOf.at(copyOf[document]));
      continue;
    }
    const auto [entry, isNew] = seen.try_emplace(hashOf(all.rows(), document), sizeOf(counts));
    if (isNew) {
      firstDocuments.push_back(document);
      counts.push_back(0);
    }
    pointOf.push_back(entry->second);
    if (entry->second >= 0) ++counts[entry->second];
  }
  Points::operator=(all.select(firstDocuments));
  weights = counts;
}

}  // namespace shelfwise
