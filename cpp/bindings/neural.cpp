#include "bindings/bind.h"
#include "recommenders/neural/autoencoder.h"
#include "recommenders/neural/autoencoder_network.h"
#include "recommenders/neural/ncf.h"
#include "recommenders/neural/ncf_network.h"

namespace shelfwise::bindings {

EMSCRIPTEN_BINDINGS(neural) {
  bindTask("startAutoencoder", neural::startAutoencoder);
  bindFunction("loadAutoencoder", neural::Autoencoder::load);
  bindTask("startNcf", neural::startNcf);
  bindFunction("loadNcf", neural::Ncf::load);
  bindTask("trainEpoch", [](Context& context, const neural::TrainerPtr& trainer, int epochs) {
    return trainer->train(context, epochs);
  });
  bindFunction("modelOf", [](const neural::TrainerPtr& trainer) { return trainer->model(); });
}

}  // namespace shelfwise::bindings
