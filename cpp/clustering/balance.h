#pragma once

#include "clustering/points.h"
#include "core/context.h"

namespace shelfwise {

/// How much say vectors should have beside terms, between 0 and 1. Each kind clusters a sample
/// alone. Its clusters are good so far as the other kind can tell them apart too, which it cannot
/// if they follow style or chance. Vectors also gain where their clusters have gaps between them.
/// If neither kind confirms the other, the kind whose runs agree better has all the say.
Task<float> weighVectors(Context& context, const Points& points);

}  // namespace shelfwise
