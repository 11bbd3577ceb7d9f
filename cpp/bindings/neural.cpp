#include "bindings/bind.h"
#include "recommenders/neural/autoencoder.h"
#include "recommenders/neural/autoencoder_network.h"
#include "recommenders/neural/ncf.h"
#include "recommenders/neural/ncf_network.h"

namespace shelfwise::bindings {

EMSCRIPTEN_BINDINGS(neural) {
  bindTask("trainAutoencoder", neural::trainAutoencoder);
  bindFunction("loadAutoencoder", neural::Autoencoder::load);
  bindTask("trainNcf", neural::trainNcf);
  bindFunction("loadNcf", neural::Ncf::load);
}

}  // namespace shelfwise::bindings
