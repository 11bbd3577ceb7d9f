#include "bindings/bind.h"
#include "recommenders/statistics.h"
#include "recommenders/validation.h"

namespace shelfwise::bindings {

EMSCRIPTEN_BINDINGS(log) {
  bindFunction("readLog", readLog);
  bindFunction("measureLog", measure);
  bindFunction("usersOfItems", [](const Log& log) { return columnCounts(log.sets); });
  bindFunction("commonItems", commonItems);
  bindFunction("narrowLog", narrowLog);
  bindFunction("decayLog", decayLog);
  bindFunction("recentUsers", recentUsers);
  bindTask("holdOutUsers", [](Context& context, const Log& log, int count) -> Task<Split> {
    co_return holdOutUsers(context, log, count);
  });
  bindTask("holdOutLastItems",
           [](Context& context, const Log& log, int count, int pool) -> Task<Split> {
             co_return holdOutLastItems(context, log, count, pool);
           });
  bindTask("ndcgOfModel", ndcgOfModel);
  bindTask("ndcgByWeight", ndcgByWeight);
}

}  // namespace shelfwise::bindings
