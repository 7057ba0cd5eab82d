#include "boundary.hpp"
#include "model/fit.hpp"

int32_t evenly_abi_version(void) { return EVENLY_ABI_VERSION; }

const char *evenly_version(void) { return EVENLY_VERSION; }

const char *evenly_warning_text(uint32_t flag) { return evenly::warning_text(flag); }
