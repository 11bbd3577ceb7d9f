#include "recommenders/publish/publish.h"

#include "bindings/bind.h"

namespace shelfwise::bindings {

EMSCRIPTEN_BINDINGS(publish) { bindTask("publish", publish); }

}  // namespace shelfwise::bindings
