#include "text/counts.h"

#include <bit>
#include <cstdint>
#include <utility>

namespace shelfwise {
namespace {

/// One row's counts. Two levels of bits mark the columns in use, and give them in order with no
/// sort.
class Tally {
 public:
  void prepare(int columns) {
    counts_.resize(columns);
    columnBits_.resize(columns / 64 + 1);
    groupBits_.resize(columns / 4096 + 1);
  }

  void add(std::span<const int> terms, int firstColumn) {
    int* counts = counts_.data();
    Bits* columnBits = columnBits_.data();
    Bits* groupBits = groupBits_.data();
    for (const int term : terms) {
      const int column = firstColumn + term;
      ++counts[column];
      columnBits[column >> 6] |= Bits{1} << (column & 63);
      groupBits[column >> 12] |= Bits{1} << ((column >> 6) & 63);
    }
  }

  /// Writes the row, clears it, and returns its length.
  int drain(int* indices, float* values) {
    int length = 0;
    for (int block = 0; block < sizeOf(groupBits_); ++block) {
      for (Bits groups = std::exchange(groupBits_[block], 0); groups != 0; groups &= groups - 1) {
        const int group = block * 64 + std::countr_zero(groups);
        for (Bits bits = std::exchange(columnBits_[group], 0); bits != 0; bits &= bits - 1) {
          const int column = group * 64 + std::countr_zero(bits);
          indices[length] = column;
          values[length++] = static_cast<float>(std::exchange(counts_[column], 0));
        }
      }
    }
    return length;
  }

 private:
  using Bits = std::uint64_t;

  Ints counts_;
  std::vector<Bits> columnBits_;
  std::vector<Bits> groupBits_;
};

}  // namespace

Task<Ints> countDocuments(Context& context, const Sequences& scan, const Ints& keyOfForm,
                          int keys) {
  // For each key its documents, then one more than the last of them. Key −1 has the first pair, so
  // that stop words, which come in no order that could be predicted, need no branch.
  std::vector<Ints> seen(context.threads());
  const auto count = [&](int begin, int end, int thread) {
    seen[thread].resize(2 * keys + 2);
    int* pairs = seen[thread].data() + 2;
    const int* keyOf = keyOfForm.data();
    for (int document = begin; document < end; ++document) {
      for (const int entry : scan.document(document)) {
        int* pair = pairs + 2 * keyOf[formOf(entry)];
        pair[0] += static_cast<int>(pair[1] != document + 1);
        pair[1] = document + 1;
      }
    }
  };
  co_await context.forRanges(scan.documents(), scan.workPerDocument(2), count);

  Ints documents(keys);
  for (const Ints& pairs : seen) {
    for (int key = 0; key < keys && !pairs.empty(); ++key) documents[key] += pairs[2 * key + 2];
  }
  co_return documents;
}

Task<SparseMatrix> countTerms(Context& context, const std::vector<Sequences>& channels) {
  SparseMatrix counts;
  counts.rows = channels[0].documents();
  Ints starts(counts.rows + 1);
  double work = 0;
  for (const Sequences& channel : channels) {
    counts.columns += channel.size;
    for (int row = 0; row <= counts.rows; ++row) starts[row] += channel.offsets[row];
    work += channel.workPerDocument(6);
  }
  counts.indices.resize(starts.back());
  counts.values.resize(starts.back());

  Ints lengths(counts.rows);
  std::vector<Tally> tallies(context.threads());
  const auto count = [&](int begin, int end, int thread) {
    Tally& tally = tallies[thread];
    tally.prepare(counts.columns);
    for (int row = begin; row < end; ++row) {
      int firstColumn = 0;
      for (const Sequences& channel : channels) {
        tally.add(channel.document(row), firstColumn);
        firstColumn += channel.size;
      }
      lengths[row] =
          tally.drain(counts.indices.data() + starts[row], counts.values.data() + starts[row]);
    }
  };
  co_await context.forRanges(counts.rows, work, count);
  compact(counts.values, starts, lengths);
  counts.offsets = compact(counts.indices, starts, lengths);
  co_return counts;
}

SparseMatrix thinRows(const SparseMatrix& counts, int words, int most) {
  SparseMatrix thinned = counts;
  Ints lengths(counts.rows);
  for (int row = 0; row < counts.rows; ++row) {
    const int begin = counts.offsets[row];
    const int end = counts.offsets[row + 1];
    std::int64_t total = 0;
    for (int at = begin; at < end && counts.indices[at] < words; ++at) {
      total += static_cast<int>(counts.values[at]);
    }
    lengths[row] = end - begin;
    if (total <= most) continue;

    // Systematic sampling: the running sum is scaled and rounded, so the rounding errors cancel.
    std::int64_t sum = total / 2;
    int next = begin;
    for (int at = begin; at < end; ++at) {
      float value = counts.values[at];
      if (counts.indices[at] < words) {
        sum += static_cast<std::int64_t>(value) * most;
        value = static_cast<float>(static_cast<int>(sum / total));
        sum %= total;
      }
      if (value == 0) continue;
      thinned.indices[next] = counts.indices[at];
      thinned.values[next++] = value;
    }
    lengths[row] = next - begin;
  }
  compact(thinned.values, counts.offsets, lengths);
  thinned.offsets = compact(thinned.indices, counts.offsets, lengths);
  return thinned;
}

}  // namespace shelfwise
