#pragma once

#include "text/characters.h"

// Names that the plain rules would lose: those with digits or signs, and those that only their case
// tells from a stop word or a stray letter. `word` points into a text with margins. These rules
// read the place of a word; those that need only its spelling are in web/text/names.ts.

namespace shelfwise {

/// The length of a name such as "C++", "Node.js", "U.S.", "5G" or "GPT-4" that starts here, or 0.
int signedNameLength(const Character* word);

/// Whether these three letters are the end of a ".NET" that stands alone.
bool isDotNet(const Character* word);

/// What the capitals of a word of up to four ASCII letters show: `kName`, `kWord`, or nothing,
/// which is `kLeading`. `leads` says that it is the first of its sentence.
FormKind kindByCase(const Character* word, int length, bool leads);

}  // namespace shelfwise
