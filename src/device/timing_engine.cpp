#include "device/engine.hpp"

namespace warpsim::device {

std::unique_ptr<Engine> make_timing_engine(const config::Settings&, ProgressObserver) {
  throw config::Error("performance mode is not built yet: use --mode functional");
}

}  // namespace warpsim::device
