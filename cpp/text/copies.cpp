#include "text/copies.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

#include "core/error.h"
#include "text/hash_table.h"

namespace shelfwise {
namespace {

constexpr int kMinima = 48;
constexpr double kMissed = 0.06;
/// A document is compared with at most this many earlier ones, which keeps the time linear.
constexpr int kMostCompared = 8;
/// More than one link for each document lets it join two groups.
constexpr int kMostLinks = 2;

using Hash4 = Hash __attribute__((vector_size(16)));
/// The low bits of a document's least shingle under each of the hash functions.
using Signature = std::array<std::uint16_t, kMinima>;

/// Visits each shingle's hash and end. A document that is too short for one is a shingle itself.
template <class Visit>
void eachShingle(std::span<const int> document, int width, Visit visit) {
  const int* terms = document.data();
  width = std::min(width, sizeOf(document));
  for (int end = width; end <= sizeOf(document); ++end) {
    Hash hash = 1;
    for (int at = end - width; at < end; ++at) hash = std::rotl(hash * kHashBase, 15) + terms[at];
    visit(scramble(hash), end);
  }
}

Signature signatureOf(std::span<const int> document, int width) {
  constexpr auto kFactors = [] {
    std::array<Hash, kMinima> factors{};
    for (int i = 0; i < kMinima; ++i) factors[i] = scramble(i + 1) | 1;
    return factors;
  }();
  using Lanes = std::array<Hash4, kMinima / 4>;
  const auto factors = std::bit_cast<Lanes>(kFactors);
  Lanes least;
  least.fill(~Hash4{});
  eachShingle(document, width, [&](Hash hash, int) {
#pragma GCC unroll 12
    for (int i = 0; i < kMinima / 4; ++i) {
      const Hash4 permuted = factors[i] * hash;
      least[i] = permuted < least[i] ? permuted : least[i];
    }
  });
  Signature signature;
  for (int i = 0; i < kMinima; ++i) signature[i] = least[i / 4][i % 4];
  return signature;
}

int agreement(const Signature& first, const Signature& second) {
  int same = 0;
  for (int i = 0; i < kMinima; ++i) same += static_cast<int>(first[i] == second[i]);
  return same;
}

/// The Jaccard index of two documents at the threshold, at its lowest: with the changes scattered.
double leastJaccard(const CopyRule& rule) {
  const double shingles = std::pow(rule.threshold, rule.width);
  return shingles / (2 - shingles);
}

/// The most minima in a band at which some band is still likely to agree.
int bandWidth(double jaccard) {
  int width = 6;
  const auto missed = [&] {
    const int bands = kMinima / width;
    return std::pow(1 - std::pow(jaccard, width), bands);
  };
  while (width > 1 && missed() > kMissed) --width;
  return width;
}

bool areCopies(std::span<const int> first, std::span<const int> second, const CopyRule& rule,
               HashTable& unmatched) {
  if (std::ranges::equal(first, second)) return true;
  unmatched.reset(sizeOf(second));
  eachShingle(second, rule.width, [&](Hash hash, int) { ++unmatched[hash]; });
  int shared = 0;
  int covered = 0;
  eachShingle(first, rule.width, [&](Hash hash, int end) {
    if (unmatched.find(hash) == 0) return;
    --unmatched[hash];
    shared += std::min(end - covered, rule.width);
    covered = end;
  });
  const auto longer = static_cast<float>(std::max(first.size(), second.size()));
  return shared >= rule.leastShared && static_cast<float>(shared) / longer >= rule.threshold;
}

int rootOf(Ints& parents, int document) {
  while (parents[document] != document) {
    parents[document] = parents[parents[document]];
    document = parents[document];
  }
  return document;
}

}  // namespace

Task<Ints> findCopies(Context& context, const Sequences& documents, const CopyRule& rule) {
  const int count = documents.documents();
  require(rule.kinds.empty() || sizeOf(rule.kinds) == count, "each document has a kind");
  const auto kindOf = [&](int document) { return rule.kinds.empty() ? 0 : rule.kinds[document]; };

  std::vector<Signature> signatures(count);
  const auto sign = [&](int begin, int end, int) {
    for (int document = begin; document < end; ++document) {
      signatures[document] = signatureOf(documents.document(document), rule.width);
    }
  };
  co_await context.forRanges(count, documents.workPerDocument(6), sign);

  // For each band and document: the last one before it that agrees throughout the band, or −1.
  const double jaccard = leastJaccard(rule);
  const int width = bandWidth(jaccard);
  std::vector<Ints> previous(kMinima / width);
  std::vector<HashTable> tables(context.threads());
  const auto chain = [&](int begin, int end, int thread) {
    for (int band = begin; band < end; ++band) {
      previous[band].assign(count, -1);
      tables[thread].reset(count);
      for (int document = 0; document < count; ++document) {
        if (documents.length(document) == 0) continue;
        Hash key = kindOf(document);
        for (int i = 0; i < width; ++i) {
          key = key * kHashBase + signatures[document][band * width + i];
        }
        int& last = tables[thread][scramble(key)];
        previous[band][document] = last - 1;
        last = document + 1;
      }
    }
  };
  co_await context.forRanges(sizeOf(previous), 10 * kScalarWork * count, chain);

  Ints links(cellCount(count, kMostLinks), -1);
  const auto compare = [&](int begin, int end, int thread) {
    Ints candidates;
    for (int document = begin; document < end; ++document) {
      const int length = documents.length(document);
      candidates.clear();
      for (const Ints& band : previous) {
        int other = band[document];
        for (int depth = 0; depth < 2 && other >= 0; ++depth, other = band[other]) {
          const int otherLength = documents.length(other);
          const float ratio = static_cast<float>(std::min(length, otherLength)) /
                              static_cast<float>(std::max(length, otherLength));
          if (ratio < rule.threshold || kindOf(other) != kindOf(document)) continue;
          const int same = agreement(signatures[document], signatures[other]);
          // The most alike sort first. A document's index takes under 25 bits.
          if (same >= kMinima * jaccard / 2) candidates.push_back((kMinima - same) << 25 | other);
        }
      }
      std::sort(candidates.begin(), candidates.end());
      const auto distinct = std::unique(candidates.begin(), candidates.end()) - candidates.begin();
      int found = 0;
      for (int i = 0; i < std::min<int>(distinct, kMostCompared) && found < kMostLinks; ++i) {
        const int other = candidates[i] & ((1 << 25) - 1);
        if (areCopies(documents.document(document), documents.document(other), rule,
                      tables[thread])) {
          links[document * kMostLinks + found++] = other;
        }
      }
    }
  };
  co_await context.forRanges(count, documents.workPerDocument(8) + 200 * kScalarWork, compare);

  Ints firsts = sequence(count);
  for (int at = 0; at < sizeOf(links); ++at) {
    if (links[at] < 0) continue;
    const int one = rootOf(firsts, at / kMostLinks);
    const int other = rootOf(firsts, links[at]);
    firsts[std::max(one, other)] = std::min(one, other);
  }
  for (int document = 0; document < count; ++document) firsts[document] = firsts[firsts[document]];
  co_return firsts;
}

Sequences spelledOut(const SparseMatrix& counts) {
  Sequences sequences;
  sequences.size = counts.columns;
  for (int row = 0; row < counts.rows; ++row) {
    for (int at = counts.offsets[row]; at < counts.offsets[row + 1]; ++at) {
      // The counts may come from a file, so they are bounded.
      const int repeats = static_cast<int>(std::clamp(counts.values[at], 1.0F, 1000.0F));
      for (int i = 0; i < repeats; ++i) sequences.terms.push_back(counts.indices[at]);
    }
    sequences.offsets.push_back(sizeOf(sequences.terms));
  }
  return sequences;
}

}  // namespace shelfwise
