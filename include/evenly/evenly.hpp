// evenly for C++17: the C ABI with buffers that own themselves, and exceptions for statuses.
// Include this file alone. It is all inline, and the C headers document every option and result.
//
//     std::vector<double> weights = evenly::weigh({values, columns}, labels).weights;
//
// Names live in an inline namespace, so that they cannot meet the library's own in a static link.
#ifndef EVENLY_EVENLY_HPP
#define EVENLY_EVENLY_HPP

#include "cpp/base.hpp"    // Error, Span, Matrix, Pool
#include "cpp/collect.hpp" // Collector
#include "cpp/fit.hpp"     // Fit, Tune, weigh, select
#include "cpp/labels.hpp"  // Labels
#include "cpp/model.hpp"   // Model
#include "cpp/risk.hpp"    // risk::
#include "cpp/weights.hpp" // weights and selections from densities, Sampler

#endif
