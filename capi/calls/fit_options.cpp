#include "fit_options.hpp"

namespace evenly {

Status read_fit_options(const evenly_fit_options *given, Labels labels, FitOptions &options,
                        Error *error) {
    EVENLY_TRY(read_options(given, options, "options", error));
    if (options.class_names != nullptr && options.classes == 0 && !labels.empty())
        return fail(error, EVENLY_BAD_ARGUMENT,
                    "class_names is set, so set classes to their number");
    if (labels.empty()) {
        options.classes = 0;
    } else if (options.classes == 0) {
        const int64_t largest = *std::max_element(labels.begin(), labels.end());
        EVENLY_TRY(check_count(std::max<int64_t>(largest, 0), 0, EVENLY_MAX_CLASSES - 1,
                               "the largest label", error));
        options.classes = static_cast<int32_t>(std::max<int64_t>(largest, 0) + 1);
    }
    return EVENLY_OK;
}

} // namespace evenly
