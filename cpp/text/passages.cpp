#include "text/passages.h"

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "text/hash_table.h"

namespace shelfwise {
namespace {

/// Bounds what a model file holds.
constexpr int kMostShingles = 20'000;
/// A shingle is this much rarer than one that it overlaps if it only runs into a passage by chance,
/// as the last word of a message does into its footer.
constexpr int kOverhang = 6;

/// A document with this many terms of its own is more than its passages, even if all are unknown.
constexpr int kOwnTerms = 3;

struct Shingle {
  Hash hash;
  int begin;
  int end;
  int documents = 0;
};

using Shingles = std::vector<Shingle>;

/// A whole sentence's hash is odd, and a run's is even.
bool isSentence(Hash hash) { return (hash & 1) != 0; }

/// Visits the shingles in the order of their ends.
template <class Visit>
void eachShingle(std::span<const int> document, const Shingling& shingling, Visit visit) {
  const int* entries = document.data();
  const int* hashes = shingling.hashOfForm.data();
  const int length = sizeOf(document);
  if (length == 0 || hashes[formOf(entries[0])] == 0) return;
  const int width = shingling.width;
  const int shortest = width * 3 / 8;
  Hash leading = 1;
  for (int i = 0; i < width; ++i) leading *= kHashBase;

  Hash run = 0;
  Hash sentence = 0;
  int start = 0;
  for (int end = 1; end <= length; ++end) {
    const Hash hash = hashes[formOf(entries[end - 1])];
    run = run * kHashBase + hash;
    sentence = sentence * kHashBase + hash;
    if (end > width) run -= leading * hashes[formOf(entries[end - 1 - width])];
    if (end >= width) visit(scramble(run) & ~1U, end - width, end);
    if (end < length && !startsSentence(entries[end])) continue;
    if (end - start >= shortest && end - start < width) visit(scramble(sentence) | 1U, start, end);
    sentence = 0;
    start = end;
  }
}

/// How many documents must share a shingle. A few words recur by chance more easily than many.
struct Thresholds {
  explicit Thresholds(int documents)
      : run(std::clamp(static_cast<int>(std::sqrt(documents) / 3), 4, 200)),
        sentence(std::max(2 * run, documents / 50)) {}

  int of(Hash hash) const { return isSentence(hash) ? sentence : run; }

  int run;
  int sentence;
};

/// Each document's shingles that may occur `least` times. A table of small counters, which
/// unrelated shingles share, rules out nearly all others without ever storing them.
Task<std::vector<Shingles>> likelyShingles(Context& context, const Sequences& scan,
                                           const Shingling& shingling, int least) {
  using Counters = std::vector<std::uint8_t>;
  const Hash size = std::bit_ceil(std::clamp(4U * sizeOf(scan.terms) / least, 1U << 10, 1U << 25));
  const int shift = std::countl_zero(size) + 1;
  std::vector<Counters> counters(context.threads());
  const auto count = [&](int begin, int end, int thread) {
    counters[thread].resize(size);
    std::uint8_t* own = counters[thread].data();
    for (int document = begin; document < end; ++document) {
      eachShingle(scan.document(document), shingling, [=](Hash hash, int, int) {
        own[hash >> shift] += static_cast<int>(own[hash >> shift] < 255);
      });
    }
  };
  co_await context.forRanges(scan.documents(), scan.workPerDocument(3), count);

  Counters sums(size);
  for (const Counters& own : counters) {
    for (Hash at = 0; at < own.size(); ++at) sums[at] = std::min(sums[at] + own[at], 255);
  }

  std::vector<Shingles> likely(scan.documents());
  const auto gather = [&](int begin, int end, int) {
    const std::uint8_t* counts = sums.data();
    for (int document = begin; document < end; ++document) {
      eachShingle(scan.document(document), shingling, [&](Hash hash, int from, int to) {
        if (counts[hash >> shift] >= least) likely[document].push_back({hash, from, to});
      });
    }
  };
  co_await context.forRanges(scan.documents(), scan.workPerDocument(3), gather);
  co_return likely;
}

/// Keeps the shingles that enough documents have, and sets their `documents`.
Task<> keepShared(Context& context, std::vector<Shingles>& shingles, Thresholds thresholds) {
  int total = 0;
  for (const Shingles& own : shingles) total += sizeOf(own);
  HashTable indices;
  indices.reset(total);
  Ints documents = {0};
  Ints last = {0};
  for (int document = 0; document < sizeOf(shingles); ++document) {
    for (Shingle& shingle : shingles[document]) {
      int& index = indices[shingle.hash];
      if (index == 0) {
        index = sizeOf(documents);
        documents.push_back(0);
        last.push_back(-1);
      }
      documents[index] += static_cast<int>(last[index] != document);
      last[index] = document;
      shingle.documents = index;
    }
    co_await context.spend(8 * kScalarWork * sizeOf(shingles[document]));
  }
  for (Shingles& own : shingles) {
    for (Shingle& shingle : own) shingle.documents = documents[shingle.documents];
    std::erase_if(own, [&](const Shingle& s) { return s.documents < thresholds.of(s.hash); });
  }
}

/// Whether a fair stretch of a document lies outside its shared shingles. The changed words of a
/// near copy are scattered, or few beside its length.
bool hasOwnText(const Shingles& shared, int length, int width) {
  int longest = 0;
  int next = length;
  for (int i = sizeOf(shared) - 1; i >= 0; --i) {
    longest = std::max(longest, next - shared[i].end);
    next = std::min(next, shared[i].begin);
  }
  longest = std::max(longest, next);
  return 8 * longest >= 5 * width && length <= (longest < width ? 4 : 12) * longest;
}

void dropOverhangs(Shingles& shared) {
  for (int i = 0; i < sizeOf(shared); ++i) {
    for (int j = i + 1; j < sizeOf(shared) && shared[j].begin < shared[i].end; ++j) {
      if (isSentence(shared[i].hash | shared[j].hash)) continue;
      const int first = std::abs(shared[i].documents);
      const int second = std::abs(shared[j].documents);
      if (kOverhang * first <= second) shared[i].documents = -first;
      if (kOverhang * second <= first) shared[j].documents = -second;
    }
  }
  std::erase_if(shared, [](const Shingle& shingle) { return shingle.documents < 0; });
}

/// The hashes that the most documents share, in rising order.
Ints commonest(const std::vector<Shingles>& shingles, Thresholds thresholds) {
  int total = 0;
  for (const Shingles& own : shingles) total += sizeOf(own);
  HashTable seen;
  seen.reset(total / thresholds.run);
  Ints hashes;
  Ints counts;
  for (const Shingles& own : shingles) {
    for (const Shingle& shingle : own) {
      if (seen[shingle.hash]++ > 0) continue;
      hashes.push_back(static_cast<int>(shingle.hash));
      counts.push_back(shingle.documents);
    }
  }
  if (sizeOf(hashes) > kMostShingles) {
    Ints sorted = counts;
    std::sort(sorted.begin(), sorted.end());
    const int tooFew = sorted[sizeOf(sorted) - kMostShingles - 1];
    int kept = 0;
    for (int i = 0; i < sizeOf(counts); ++i) {
      if (counts[i] > tooFew) hashes[kept++] = hashes[i];
    }
    hashes.resize(kept);
  }
  std::sort(hashes.begin(), hashes.end());
  return hashes;
}

/// Writes the terms of the entries that have one, and returns how many there are.
int writeTerms(std::span<const int> entries, const int* termOfForm, int* terms) {
  int length = 0;
  for (const int entry : entries) {
    // No branch: about half of all words are stop words, in no order that could be predicted.
    terms[length] = termOfForm[formOf(entry)];
    length += static_cast<int>(terms[length] >= 0);
  }
  return length;
}

}  // namespace

Task<Ints> findPassages(Context& context, const Sequences& scan, const Shingling& shingling) {
  const Thresholds thresholds(scan.documents());
  if (scan.documents() < thresholds.run) co_return Ints();
  auto shingles = co_await likelyShingles(context, scan, shingling, thresholds.run);
  co_await keepShared(context, shingles, thresholds);
  const auto sift = [&](int begin, int end, int) {
    for (int document = begin; document < end; ++document) {
      Shingles& shared = shingles[document];
      dropOverhangs(shared);
      if (!hasOwnText(shared, scan.length(document), shingling.width)) shared.clear();
    }
  };
  co_await context.forRanges(scan.documents(), scan.workPerDocument(2), sift);
  co_await keepShared(context, shingles, thresholds);
  co_return commonest(shingles, thresholds);
}

Task<ReadTerms> readTerms(Context& context, const Sequences& scan, const Ints& termOfForm,
                          int known, const Shingling& shingling, const Ints& passages) {
  // A sparse table, so that nearly every search ends at its first slot.
  HashTable shared;
  shared.reset(sizeOf(passages) + std::min(sizeOf(scan.terms), 8 * sizeOf(passages)));
  for (const int hash : passages) shared[hash] = 1;

  Ints terms(scan.terms.size());
  Ints lengths(scan.documents());
  Ints trimmed(context.threads());
  const auto read = [&](int begin, int end, int thread) {
    // The stretches to leave out, as pairs of a start and an end.
    Ints gaps;
    const auto note = [&](Hash hash, int from, int to) {
      if (shared.find(hash) == 0) return;
      for (; !gaps.empty() && gaps.back() >= from; gaps.resize(gaps.size() - 2)) {
        from = std::min(from, gaps[gaps.size() - 2]);
      }
      gaps.push_back(from);
      gaps.push_back(to);
    };
    for (int document = begin; document < end; ++document) {
      const auto entries = scan.document(document);
      int* own = terms.data() + scan.offsets[document];
      int& length = lengths[document];
      gaps.clear();
      if (!passages.empty()) eachShingle(entries, shingling, note);
      if (!gaps.empty()) {
        gaps.push_back(sizeOf(entries));
        for (int i = 0; i < sizeOf(gaps); i += 2) {
          const int from = i == 0 ? 0 : gaps[i - 1];
          const auto stretch = entries.subspan(from, gaps[i] - from);
          length += writeTerms(stretch, termOfForm.data(), own + length);
        }
      }
      if (length >= kOwnTerms ||
          std::any_of(own, own + length, [=](int term) { return term < known; })) {
        ++trimmed[thread];
      } else {
        length = writeTerms(entries, termOfForm.data(), own);
      }
    }
  };
  co_await context.forRanges(scan.documents(), scan.workPerDocument(4), read);

  ReadTerms result;
  result.terms.size = known;
  for (const int term : termOfForm) result.terms.size = std::max(result.terms.size, term + 1);
  result.terms.offsets = compact(terms, scan.offsets, lengths);
  result.terms.terms = std::move(terms);
  for (const int documents : trimmed) result.trimmed += documents;
  co_return result;
}

}  // namespace shelfwise
