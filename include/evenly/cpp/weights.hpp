// Weights and selections from densities got anywhere. Include evenly.hpp, not this file.
#ifndef EVENLY_CPP_WEIGHTS_HPP
#define EVENLY_CPP_WEIGHTS_HPP

#include "labels.hpp"
#include "options.hpp"

namespace evenly {
inline namespace v1 {

struct Weighed {
    std::vector<double> weights;      // one for each row
    std::vector<double> class_shares; // of the total weight; empty without labels
    evenly_weight_summary summary;
};

struct Selection {
    std::vector<int64_t> rows;                    // the numbers of those to keep
    std::vector<double> probabilities;            // for every row, its chance of being kept
    std::optional<evenly_weight_summary> summary; // none for weights that were given
};

namespace detail {

// Calls a function whose last outputs are weights and their summary.
template <class Function, class... Arguments>
Weighed weighed(int64_t rows, int32_t classes, Function function, Arguments... arguments) {
    Weighed result{room<double>(rows), room<double>(classes), blank<evenly_weight_summary>()};
    result.summary.class_capacity = classes;
    result.summary.class_shares = result.class_shares.data();
    call(function, arguments..., result.weights.data(), &result.summary);
    result.summary.class_capacity = 0;
    result.summary.class_shares = nullptr;
    return result;
}

// The library refuses a `keep` above `count` before it writes.
inline Selection selection(int64_t count, int64_t keep) {
    return {room<int64_t>(std::min(keep, count)), room<double>(count), std::nullopt};
}

} // namespace detail

inline Weighed weigh_by_density(Span<double> log_density, const Labels &labels = {},
                                const WeightOptions &options = {}) {
    const int64_t count = log_density.size();
    const int32_t classes = labels.classes();
    const detail::Memory scratch(evenly_weigh_size, count, classes);
    return detail::weighed(count, classes, evenly_weigh, log_density.data(), labels.data(count),
                           count, classes, &options, scratch.data(), scratch.size());
}

// The numbers of the `listed` heaviest rows. Equal weights go by lowest `log_density`.
inline std::vector<int64_t> heaviest(Span<double> weights, int64_t listed,
                                     Span<double> log_density = {}) {
    const int64_t count = weights.size();
    auto rows = detail::room<int64_t>(std::min(listed, count));
    detail::call(evenly_heaviest, weights.data(),
                 detail::optional(count, log_density, "log_density"), count, listed, rows.data());
    return rows;
}

inline Selection select_by_density(Span<double> log_density, const Labels &labels, int64_t keep,
                                   uint64_t seed = 0,
                                   const WeightOptions &options = WeightOptions::for_selection()) {
    const int64_t count = log_density.size();
    const detail::Memory scratch(evenly_select_size, count, labels.classes());
    Selection result = detail::selection(count, keep);
    result.summary = detail::output<evenly_weight_summary>(
        evenly_select, log_density.data(), labels.data(count), count, labels.classes(), keep, seed,
        &options, scratch.data(), scratch.size(), result.rows.data(), result.probabilities.data());
    return result;
}

inline Selection select_by_weight(Span<double> weights, int64_t keep, uint64_t seed = 0) {
    const detail::Memory scratch(evenly_select_weighted_size, weights.size());
    Selection result = detail::selection(weights.size(), keep);
    detail::call(evenly_select_weighted, weights.data(), weights.size(), keep, seed, scratch.data(),
                 scratch.size(), result.rows.data(), result.probabilities.data());
    return result;
}

// Draws rows with replacement, in proportion to their weights. Threads may share it.
class Sampler {
  public:
    explicit Sampler(Span<double> weights)
        : sampler_(detail::Memory(evenly_sampler_size, weights.size()), evenly_sampler_init,
                   weights.data(), weights.size()) {}

    // `count` row numbers from the seed's endless sequence, starting at draw `first`.
    std::vector<int64_t> draw(int64_t count, uint64_t seed = 0, int64_t first = 0) const {
        auto rows = detail::room<int64_t>(count);
        detail::call(evenly_sampler_draw, sampler_.get(), first, count, seed, rows.data());
        return rows;
    }

  private:
    detail::Handle<const evenly_sampler> sampler_;
};

} // namespace v1
} // namespace evenly

#endif
