#pragma once

#include "clustering/points.h"
#include "core/context.h"

namespace shelfwise {

/// What `auto` searches in: a sample of the points, and its leading singular directions. Only the
/// last refinement reads every point, so the time of a large collection grows no faster than it.
struct Survey : Model {
  /// Which points were drawn, in random order, so that the first of them are a sample too.
  Ints drawn;
  /// Those after this many share no term with another, so they can be part of no group.
  int connected = 0;
  /// Their vectors are along the leading directions.
  Points sample;
  Matrix termDirections;

  /// The sample has at least `least` points, if there are so many.
  static Task<Survey> of(Context& context, const Points& points, int least,
                         const char* phase = "reducing");

  /// The first points of the sample: `most` of them, or fewer if they have over `entries` terms.
  /// It has ones that are not connected only to make up `clusters`.
  Points head(int most, int entries, int clusters) const;

  /// The first `rows` points along the leading `directions` of each kind, at unit length.
  Matrix leading(int rows, int directions) const;
  /// The same survey of one kind alone.
  Survey onlyTerms() const;
  Survey onlyVectors() const;
  /// Of the kind that has the more say.
  Survey onlyStronger() const { return sample.vectorShare < 0.5F ? onlyTerms() : onlyVectors(); }
  int directions() const;

  Tensors tensors() const override { return {}; }
};

/// Few documents have few directions that are more than noise.
int usualDirections(int points);

/// The most memory that a survey takes, with the search for a number and the consensus of so many
/// `clusters`, beside the points themselves.
double surveyBytes(int points, int entries, int terms, int dimensions, int clusters);

/// The points along their leading singular directions, at unit length again. Vectors that are no
/// wider stay as they are.
Task<Points> reduce(Context& context, const Points& points, int dimensions);

}  // namespace shelfwise
