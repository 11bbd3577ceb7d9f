#include "recommenders/content/content.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <string>
#include <utility>

#include "core/error.h"
#include "kernels/vector.h"

namespace shelfwise {
namespace {

constexpr int kLargestCodePoint = 0x10FFFF;
constexpr int kMostSteps = 1'000'000'000;
constexpr float kLoadSteps = 10;

/// Whole numbers take a byte or two in a file, and no rounding for `maxBytes` ever moves them.
void putInSteps(Tensors& tensors, const std::string& name, const SparseMatrix& matrix,
                float steps) {
  tensors.put(name, matrix);
  Ints whole(matrix.values.size());
  for (int at = 0; at < sizeOf(whole); ++at) {
    whole[at] = static_cast<int>(std::round(matrix.values[at] * steps));
  }
  tensors.put(name + "/values", whole);
}

/// The first version of the file holds floats.
SparseMatrix readInSteps(const Tensors& tensors, const std::string& name, int rows, int columns,
                         float steps) {
  Tensors own;
  own.put(name, tensors.part(name));
  const std::string values = name + "/values";
  requireIntact(own.has(values), values);
  if (!own.all().at(values).isFloat) {
    Floats floats;
    for (const int whole : own.ints(values, 0, kMostSteps)) {
      floats.push_back(static_cast<float>(whole) / steps);
    }
    own.put(values, floats);
  }
  SparseMatrix matrix = own.sparse(name, rows, columns);
  const auto isCount = [=](float x) { return x >= 0 && x * steps <= kMostSteps; };
  requireIntact(std::ranges::all_of(matrix.values, isCount), "counts in " + name);
  return matrix;
}

Sequences readSequences(const Tensors& tensors, const std::string& name, int items, int size) {
  Sequences result{size, {}, tensors.ints(name + "s", 0, size - 1)};
  result.offsets = tensors.ints(name + "_offsets", 0, sizeOf(result.terms), items + 1);
  requireIntact(std::ranges::is_sorted(result.offsets), name + "s in order");
  return result;
}

std::uint64_t hashOf(SparseRow row) {
  std::uint64_t hash = 0;
  for (int at = 0; at < row.size(); ++at) {
    const std::uint64_t count = std::bit_cast<std::uint32_t>(row.values[at]);
    hash = (std::rotl(hash, 23) ^ count << 32 ^ row.indices[at]) * 0x9E3779B97F4A7C15;
  }
  return hash;
}

/// Sampling and inference differ a little, so each item takes the loads of the first with its
/// counts.
SparseMatrix sharedLoads(const SparseMatrix& counts, const SparseMatrix& loads) {
  std::vector<std::pair<std::uint64_t, int>> hashes(counts.rows);
  for (int item = 0; item < counts.rows; ++item) hashes[item] = {hashOf(counts.row(item)), item};
  std::ranges::sort(hashes);
  Ints first = sequence(counts.rows);
  for (int at = 1; at < counts.rows; ++at) {
    if (hashes[at].first != hashes[at - 1].first) continue;
    first[hashes[at].second] = first[hashes[at - 1].second];
  }
  SparseMatrix result(loads.columns);
  for (const int item : first) {
    const SparseRow row = loads.row(item);
    for (int at = 0; at < row.size(); ++at) {
      const float steps = std::round(row.values[at] * kLoadSteps);
      if (steps > 0) result.append(row.indices[at], steps / kLoadSteps);
    }
    result.endRow();
  }
  return result;
}

/// Calls `visit(source, row)` for each item of the changed content, in order.
template <class Visit>
void forEachItem(const Content& old, const Content& rows, const Ints& positions, Visit visit) {
  require(rows.firstTag >= old.firstTag && rows.titles.size >= old.titles.size &&
              rows.counts.columns - rows.firstTag >= old.counts.columns - old.firstTag &&
              rows.items() == sizeOf(positions),
          "new rows extend the content");
  Ints rowOfItem(old.items(), -1);
  for (int row = 0; row < rows.items(); ++row) {
    if (positions[row] >= sizeOf(rowOfItem)) rowOfItem.push_back(-1);
    rowOfItem.at(positions[row]) = row;
  }
  for (int item = 0; item < sizeOf(rowOfItem); ++item) {
    rowOfItem[item] < 0 ? visit(old, item) : visit(rows, rowOfItem[item]);
  }
}

int keptOf(const Ints& numbers) {
  return sizeOf(numbers) - static_cast<int>(std::ranges::count(numbers, -1));
}

}  // namespace

Content Content::of(Content rows) {
  normalizeRows(rows.vectors);
  rows.untitled.resize(rows.items());
  if (rows.mixtures.loads.columns > 0) {
    rows.mixtures.loads = sharedLoads(rows.counts, rows.mixtures.loads);
  }
  return rows;
}

Content Content::load(const Tensors& tensors, int items, int words, int tags, int titleWords,
                      int topics) {
  Content content;
  content.counts = readInSteps(tensors, "counts", items, words + tags, 1);
  for (float& count : content.counts.values) count = std::max(std::round(count), 1.0F);
  content.firstTag = words;
  const SparseMatrix loads = readInSteps(tensors, "mixtures/loads", items, topics, kLoadSteps);
  content.mixtures =
      Mixtures(sharedLoads(content.counts, loads), tensors.floats("mixtures/prior", topics));
  content.vectors = tensors.matrix("vectors", items);
  requireIntact(
      std::ranges::all_of(content.mixtures.prior, [](float x) { return x >= 1e-12F; }) &&
          std::ranges::all_of(content.vectors.values, [](float x) { return std::abs(x) <= 2; }),
      "a positive prior and unit vectors");
  content.texts = readSequences(tensors, "text", items, kLargestCodePoint + 1);
  const bool hasTitles = tensors.has("titles");
  content.titles = hasTitles ? readSequences(tensors, "title", items, titleWords)
                             : Sequences{titleWords, Ints(items + 1), {}};
  content.untitled = hasTitles ? tensors.ints("untitled", 0, 1, items) : Ints(items, 1);
  return content;
}

Tensors Content::tensors() const {
  Tensors tensors;
  putInSteps(tensors, "counts", counts, 1);
  putInSteps(tensors, "mixtures/loads", mixtures.loads, kLoadSteps);
  tensors.put("mixtures/prior", mixtures.prior);
  tensors.put("vectors", vectors);
  tensors.put("texts", texts.terms);
  tensors.put("text_offsets", texts.offsets);
  tensors.put("titles", titles.terms);
  tensors.put("title_offsets", titles.offsets);
  tensors.put("untitled", untitled);
  return tensors;
}

TermNumbers Content::usesWith(const Content& rows, const Ints& positions) const {
  TermNumbers uses{Ints(rows.firstTag), Ints(rows.counts.columns - rows.firstTag),
                   Ints(rows.titles.size)};
  forEachItem(*this, rows, positions, [&](const Content& source, int row) {
    for (const int term : source.counts.row(row).indices) {
      ++(term < source.firstTag ? uses.words[term] : uses.tags[term - source.firstTag]);
    }
    for (const int term : source.titles.document(row)) ++uses.titles[term];
  });
  return uses;
}

Content Content::with(const Content& rows, const Ints& positions,
                      const TermNumbers& numbers) const {
  Content result;
  result.firstTag = keptOf(numbers.words);
  result.counts = SparseMatrix(result.firstTag + keptOf(numbers.tags));
  result.counts.indices.reserve(counts.indices.size() + rows.counts.indices.size());
  result.counts.values.reserve(result.counts.indices.capacity());
  result.titles.size = keptOf(numbers.titles);
  result.texts.terms.reserve(texts.terms.size() + rows.texts.terms.size());
  result.vectors.columns = std::max(vectorLengthWithout(positions), rows.vectors.columns);
  result.vectors.values.reserve(cellCount(items() + rows.items(), result.vectors.columns));
  SparseMatrix loads(mixtures.loads.columns);

  std::vector<std::pair<int, float>> entries;
  forEachItem(*this, rows, positions, [&](const Content& source, int row) {
    const SparseRow own = source.counts.row(row);
    entries.clear();
    for (int at = 0; at < own.size(); ++at) {
      const int tag = own.indices[at] - source.firstTag;
      entries.emplace_back(
          tag < 0 ? numbers.words[own.indices[at]] : result.firstTag + numbers.tags[tag],
          own.values[at]);
    }
    if (!std::ranges::is_sorted(entries)) std::ranges::sort(entries);
    for (const auto& [term, count] : entries) result.counts.append(term, count);
    result.counts.endRow();

    for (const int term : source.titles.document(row)) {
      result.titles.terms.push_back(numbers.titles[term]);
    }
    result.titles.offsets.push_back(sizeOf(result.titles.terms));
    result.untitled.push_back(source.untitled[row]);
    const auto text = source.texts.document(row);
    result.texts.terms.insert(result.texts.terms.end(), text.begin(), text.end());
    result.texts.offsets.push_back(sizeOf(result.texts.terms));
    loads.appendRow(source.mixtures.loads.row(row));
    Matrix& to = result.vectors;
    to.values.resize(cellCount(++to.rows, to.columns));
    if (source.vectors.columns == to.columns) {
      std::ranges::copy(source.vectors.row(row), to.row(to.rows - 1).begin());
    }
  });
  if (loads.columns > 0) loads = sharedLoads(result.counts, loads);
  result.mixtures = Mixtures(std::move(loads), mixtures.prior);
  return result;
}

int Content::vectorLengthWithout(const Ints& positions) const {
  std::vector<bool> goes(items() + positions.size());
  for (const int item : positions) goes.at(item) = true;
  for (int item = 0; item < items() && vectors.columns > 0; ++item) {
    if (!goes[item] && norm(vectors.row(item)) > 0) return vectors.columns;
  }
  return 0;
}

Sequences Content::wordings() const {
  Sequences result;
  result.size = firstTag + titles.size;
  for (int item = 0; item < items(); ++item) {
    const SparseRow row = counts.row(item);
    for (int at = 0; at < row.size() && row.indices[at] < firstTag; ++at) {
      // A count in a file is not to be trusted with memory.
      const float times = std::min(row.values[at], 100.0F);
      result.terms.insert(result.terms.end(), static_cast<std::size_t>(times), row.indices[at]);
    }
    // "Rocky 2" and "Rocky 3" have the same words, since numbers are none.
    if (titles.length(item) >= sizeOf(result.terms) - result.offsets.back()) {
      result.terms.resize(result.offsets.back());
      for (const int term : titles.document(item)) result.terms.push_back(firstTag + term);
    }
    result.offsets.push_back(sizeOf(result.terms));
  }
  return result;
}

}  // namespace shelfwise
