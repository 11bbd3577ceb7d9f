#pragma once

#include "recommenders/content/content_based.h"

namespace shelfwise {

/// Ranks read and unread items in one list. Let L be the log's scores, and C the mean cosine of
/// content to the history and, at a lower weight, to the log's 30 best guesses for it. Each is in
/// units of the mean of its own 30 best. With w the `contentWeight`,
///
///     read item:    (1 − w) · L + w · C,  with ¼·C for L where the item is too rare to have one
///     unread item:  b · min(C, C*) + max(C − C*, 0)
///
/// where C* is the best C of a read item, and b, at least ¼, is the mean score of the 30 read items
/// with the best C. So an unread item gets what read items with its content's score get on average,
/// and ranks high only where content agrees with the log, or fits better than any read item's.
///
/// The similarity of an item with n users to another is
///
///     s · (the log's cosine) + (1 − s) · (the content's similarity),  s = n² / (n² + 16)
///
/// with s = 0 where the log has no weights for it. `byLog` gives the log's cosine alone.
///
/// `collaborative` may know fewer items than the index. `users` has a count for each that it knows.
RecommenderPtr makeHybrid(IndexPtr index, RecommenderPtr collaborative, Ints users,
                          float contentWeight, bool byLog);

}  // namespace shelfwise
