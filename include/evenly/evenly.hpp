// evenly for C++17: the C ABI with buffers that own themselves, and exceptions for statuses.
// Include this file alone. It is all inline, and the C headers document every option and result.
//
//     std::vector<double> weights = evenly::weigh({values, columns}, labels).weights;
//
// Names live in an inline namespace, so that they cannot meet the library's own in a static link.
#ifndef EVENLY_EVENLY_HPP
#define EVENLY_EVENLY_HPP

// Programs may rely on getting these from here.
#include <charconv>
#include <map>
#include <sstream>

#include "cpp/audit.hpp"    // Audit, audit
#include "cpp/base.hpp"     // Error, Span, Pool
#include "cpp/collect.hpp"  // Collector
#include "cpp/fit.hpp"      // Fit, Tune, weigh
#include "cpp/labels.hpp"   // Labels, Classes
#include "cpp/matrix.hpp"   // Matrix, ColumnSet
#include "cpp/model.hpp"    // Model
#include "cpp/options.hpp"  // each job's options, also by name
#include "cpp/risk.hpp"     // risk::
#include "cpp/select.hpp"   // Selector, select
#include "cpp/table.hpp"    // Table, Column
#include "cpp/weighing.hpp" // Weighing, by any method
#include "cpp/weights.hpp"  // weights and selections from densities, Sampler

#endif
