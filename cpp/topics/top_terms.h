#pragma once

#include <vector>

#include "core/context.h"
#include "topics/mixtures.h"

namespace shelfwise {

/// Each topic's best terms among columns begin … end − 1, weighted by p(term | topic) within them.
/// They are ranked by λ · log p(w | k) + (1 − λ) · log(p(w | k) / p(w)), with λ = `relevance`
/// (Sievert and Shirley, 2014).
std::vector<Ranked> topTerms(const SparseMatrix& topicTerms, int begin, int end, int count,
                             float relevance = 1);

/// The mean NPMI of the pairs among each list's terms, from the documents that hold both. It is 0
/// for terms that meet as often as chance has them, or too rarely to tell, and for a list with no
/// pair.
Task<Floats> coherence(Context& context, const SparseMatrix& counts,
                       const std::vector<Ranked>& lists);

/// For each of `terms`, the topic that most likely gave it to a document with this mixture, or −1.
Ints topicsOfTerms(const SparseMatrix& topicTerms, const Floats& mixture, const Ints& terms);

}  // namespace shelfwise
