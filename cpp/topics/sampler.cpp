#include "topics/sampler.h"

#include <algorithm>
#include <utility>

namespace shelfwise {
namespace {

constexpr int kMostDenseTopics = 32;
/// A term has a row of its own if it has a token for every so many topics.
constexpr int kTopicsPerToken = 8;
/// Wasm cannot prefetch, but plain reads overlap: documents are touched this many at a time.
constexpr int kLeastTouches = 64;
/// The share of a document's tokens that start in the topic of a seed word that it holds.
constexpr float kSeedPull = 0.7F;
/// Spare values that keep two threads' scratch arrays out of one cache line.
constexpr int kCacheLine = 32;

std::variant<DenseDocumentCounts, SparseDocumentCounts> documentCountsFor(const Ints& lengths,
                                                                          int topics) {
  const auto fitsList = [=](int length) { return SparseDocumentCounts::canHold(length, topics); };
  if (topics <= kMostDenseTopics || !std::ranges::all_of(lengths, fitsList))
    return DenseDocumentCounts(lengths, topics);
  return SparseDocumentCounts(lengths, topics);
}

int topicIn(SparseRow topics, int term) {
  const auto at = std::ranges::lower_bound(topics.indices, term) - topics.indices.begin();
  return static_cast<int>(topics.values[at]);
}

}  // namespace

GibbsSampler::GibbsSampler(const TokenLayout& layout, const Floats& alpha, Floats eta,
                           Ints pinnedTopics)
    : layout_(layout),
      topics_(sizeOf(alpha)),
      width_(roundUp(topics_)),
      alpha_(width_),
      eta_(std::move(eta)),
      pinnedTopics_(std::move(pinnedTopics)),
      topicOfToken_(layout.tokens()),
      documentCounts_(documentCountsFor(layout.documentLengths, topics_)),
      totals_(cellCount(sizeOf(eta_), width_)) {
  setAlpha(alpha);
  // Rows follow the order of the tokens, so that a cell reads them in sequence.
  std::vector<TermCounts> ofTerm(layout.terms());
  int cells = 0;
  int copies = 0;
  for (const auto& cell : layout.cells) {
    auto& ofVisit = countsOfVisit_.emplace_back();
    for (const TokenLayout::Visit& visit : cell) {
      TermCounts& counts = ofTerm[visit.term];
      const int tokens = layout.tokensOfTerm[visit.term];
      if (counts.first < 0 && tokens >= topics_ / kTopicsPerToken) {
        counts.first = cells++;
      } else if (counts.first < 0) {
        counts = {copies, copies + tokens, copies};
        copies += tokens;
      }
      ofVisit.push_back(counts);
      counts.own += visit.tokens.end - visit.tokens.begin;
    }
  }
  termCounts_.resize(cellCount(cells, width_));
  rareTopics_.resize(copies);
}

void GibbsSampler::setAlpha(std::span<const float> alpha) {
  std::ranges::copy(alpha, alpha_.begin());
}

Task<> GibbsSampler::start(Context& context, Random random, const SparseMatrix* firstTopics) {
  Ints seededTopics(layout_.documentLengths.size(), -1);
  Ints seedsSeen(seededTopics.size());
  for (int term = 0; term < layout_.terms(); ++term) {
    if (pinnedTopics_[term] < 0) continue;
    layout_.forEachTokenOf(term, [&](int token) {
      const int document = layout_.documentOfToken[token];
      if (random.below(++seedsSeen[document]) == 0) seededTopics[document] = pinnedTopics_[term];
    });
  }

  for (int cell = 0; cell < sizeOf(layout_.cells); ++cell) {
    const TermCounts* next = countsOfVisit_[cell].data();
    for (const TokenLayout::Visit& visit : layout_.cells[cell]) {
      const int channel = layout_.channelOfTerm(visit.term);
      const TermCounts counts = *next++;
      for (int token = visit.tokens.begin; token < visit.tokens.end; ++token) {
        const int document = layout_.documentOfToken[token];
        int topic = pinnedTopics_[visit.term];
        if (topic < 0 && firstTopics != nullptr)
          topic = topicIn(firstTopics->row(document), visit.term);
        if (topic < 0) {
          const bool isPulled = seededTopics[document] >= 0 && random.uniform() < kSeedPull;
          topic = isPulled ? seededTopics[document] : random.below(topics_);
        }
        topicOfToken_[token] = static_cast<std::uint16_t>(topic);
        std::visit([&](auto& documents) { documents.add(document, topic); }, documentCounts_);
        if (counts.hasRow()) {
          ++termCounts_[counts.first * width_ + topic];
        } else {
          rareTopics_[counts.own + token - visit.tokens.begin] = topicOfToken_[token];
        }
        ++totals_[channel * width_ + topic];
      }
    }
    co_await context.spend(workPerCell());
  }

  const int row = width_ + kCacheLine;
  const int rows = sizeOf(totals_) + kCacheLine;
  scratch_.assign(context.threads(),
                  {Ints(rows), Floats(rows), Ints(row), Floats(row), Floats(row), Ints(rows)});
}

Task<> GibbsSampler::sweep(Context& context, Random random) {
  const int blocks = layout_.blocks;
  for (int diagonal = 0; diagonal < blocks; ++diagonal) {
    const auto sampleCells = [&](int begin, int end, int thread) {
      for (int termBlock = begin; termBlock < end; ++termBlock) {
        const int cell = termBlock * blocks + (termBlock + diagonal) % blocks;
        std::visit(
            [&](auto& counts) { sampleCell(cell, counts, random.fork(cell), scratch_[thread]); },
            documentCounts_);
      }
    };
    co_await context.forRanges(blocks, workPerCell(), sampleCells);
    for (Scratch& scratch : scratch_) {
      for (int i = 0; i < sizeOf(totals_); ++i) totals_[i] += std::exchange(scratch.moves[i], 0);
    }
  }
}

float GibbsSampler::priorTotal(int channel) const {
  const int size = layout_.firstTerms[channel + 1] - layout_.firstTerms[channel];
  return static_cast<float>(std::max(size, 1)) * eta_[channel];
}

double GibbsSampler::workPerCell() const {
  const double perToken = 400 + 8 * std::min(topics_, 64) + topics_;
  return perToken * layout_.tokens() / sizeOf(layout_.cells);
}

template <class DocumentCounts>
void GibbsSampler::sampleCell(int cell, DocumentCounts& documents, Random random,
                              Scratch& scratch) {
  std::ranges::copy(totals_, scratch.totals.begin());
  for (int channel = 0; channel < sizeOf(eta_); ++channel) {
    const float prior = priorTotal(channel);
    for (int i = channel * width_; i < channel * width_ + topics_; ++i) {
      scratch.inverses[i] = 1 / (static_cast<float>(totals_[i]) + prior);
    }
  }

  const auto& visits = layout_.cells[cell];
  int touchedUpTo = 0;
  int touched = 0;
  const TermCounts* next = countsOfVisit_[cell].data();
  for (const TokenLayout::Visit& visit : visits) {
    const TermCounts place = *next++;
    if (pinnedTopics_[visit.term] >= 0) continue;
    if (touchedUpTo < visit.tokens.end) {
      int token = std::max(touchedUpTo, visit.tokens.begin);
      touchedUpTo = std::min(visit.tokens.end + kLeastTouches, visits.back().tokens.end);
      for (; token < touchedUpTo; ++token)
        touched |= documents.touch(layout_.documentOfToken[token]);
    }

    std::uint16_t* rare = rareTopics_.data();
    int* counts = place.hasRow() ? termCounts_.data() + std::ptrdiff_t{place.first} * width_
                                 : scratch.termCounts.data();
    for (int at = place.first; at < place.end; ++at) ++counts[rare[at]];
    sampleVisit(visit, counts, documents, random, scratch);
    if (place.hasRow()) continue;
    for (int token = visit.tokens.begin, at = place.own; token < visit.tokens.end; ++token, ++at)
      counts[std::exchange(rare[at], topicOfToken_[token])] = 0;
    for (int at = place.first; at < place.end; ++at) counts[rare[at]] = 0;
  }
  scratch.touched = touched;

  for (int i = 0; i < sizeOf(totals_); ++i) scratch.moves[i] += scratch.totals[i] - totals_[i];
}

template <class DocumentCounts>
void GibbsSampler::sampleVisit(TokenLayout::Visit visit, int* termCounts, DocumentCounts& documents,
                               Random& random, Scratch& scratch) {
  const std::ptrdiff_t channel = layout_.channelOfTerm(visit.term);
  const float eta = eta_[channel];
  const float prior = priorTotal(static_cast<int>(channel));
  const int width = width_;
  const float* alpha = alpha_.data();
  const int* documentOfToken = layout_.documentOfToken.data();
  std::uint16_t* topicOfToken = topicOfToken_.data();
  int* totals = scratch.totals.data() + channel * width;
  float* inverses = scratch.inverses.data() + channel * width;
  float* weights = scratch.weights.data();
  float* sums = scratch.sums.data();

  Float4 mass = {};
  for (int k = 0; k < width; k += kLanes) {
    const Float4 weight = (toFloats(load(termCounts + k)) + eta) * load(inverses + k);
    store(weights + k, weight);
    mass += load(alpha + k) * weight;
  }
  // In double, since it is updated once for each move.
  double priorMass = sumLanes(mass);

  for (int token = visit.tokens.begin; token < visit.tokens.end; ++token) {
    const int from = topicOfToken[token];
    const float weight = std::exchange(weights[from], 0.0F);
    const float inverse = 1 / (static_cast<float>(totals[from] - 1) + prior);
    const float ownWeight = (static_cast<float>(termCounts[from] - 1) + eta) * inverse;
    const double otherMass = priorMass - alpha[from] * weight;
    const int to = documents.redraw({documentOfToken[token], from, ownWeight, weights, alpha,
                                     static_cast<float>(otherMass), random.uniform(), sums});
    if (to == from) {
      weights[from] = weight;
      continue;
    }
    topicOfToken[token] = static_cast<std::uint16_t>(to);
    --termCounts[from];
    --totals[from];
    inverses[from] = inverse;
    weights[from] = ownWeight;
    inverses[to] = 1 / (static_cast<float>(++totals[to]) + prior);
    const float gained = (static_cast<float>(++termCounts[to]) + eta) * inverses[to];
    priorMass = otherMass + alpha[from] * ownWeight - alpha[to] * weights[to] + alpha[to] * gained;
    weights[to] = gained;
  }
}

}  // namespace shelfwise
