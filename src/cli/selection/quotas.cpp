#include "selection/quotas.hpp"

namespace evenly::cli {

std::vector<Flag> quota_flags() {
    return {{"--min-per", "COLUMN:N", "Keep at least N rows for each value of this column",
             Takes::values},
            {"--max-per", "COLUMN:N", "Keep at most N rows for each value of this column",
             Takes::values},
            {"--group-column", "NAME",
             "Keep or drop together all rows with the same value in this column, such as a "
             "patient's id"}};
}

std::vector<Quota> chosen_quotas(const Arguments &arguments) {
    std::vector<Quota> quotas;
    for (const std::string flag : {"--min-per", "--max-per"}) {
        if (!arguments.has(flag)) continue;
        for (const std::string &text : arguments.texts(flag)) {
            const size_t colon = text.rfind(':');
            if (colon == std::string::npos || colon == 0)
                throw UsageError(
                    concat(flag, " takes COLUMN:N, such as site:5, not ", quote(text)));
            Quota &quota = quotas.emplace_back(Quota{text.substr(0, colon)});
            (flag == "--min-per" ? quota.least : quota.most) =
                parse_integer(flag, text.substr(colon + 1), 1, EVENLY_MAX_ROWS);
        }
    }
    return quotas;
}

} // namespace evenly::cli
