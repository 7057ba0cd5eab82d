#include "model/fit.hpp"

namespace evenly {

const char *warning_text(uint32_t flag) {
    switch (flag) {
    case EVENLY_WARN_COLLAPSED:
        return "the weights have collapsed: a few rows hold most of the weight; lower tau, or "
               "reduce to fewer dimensions";
    case EVENLY_WARN_SMALL_CLASS:
        return "a class has too few rows to be balanced in full, so its weight is limited";
    case EVENLY_WARN_CONSTANT_COLUMNS:
        return "constant columns were left out";
    case EVENLY_WARN_DEPENDENT_COLUMNS:
        return "columns that are linear combinations of others were left out";
    case EVENLY_WARN_OUTLIERS:
        return "extreme rows were scored but not trained on; check that they are real";
    case EVENLY_WARN_REPEATED_ROWS:
        return "one row is repeated many times; it was trained on sparingly, and its copies weigh "
               "little";
    case EVENLY_WARN_ALL_ROWS_EQUAL:
        return "all rows are equal, so none is rarer than another";
    case EVENLY_WARN_FEW_ROWS:
        return "there are too few rows for a detailed density, so a Gaussian was fitted; give more "
               "rows or reduce to fewer dimensions";
    case EVENLY_WARN_SAMPLED:
        return "the density was fitted to a sample, and then applied to all rows";
    case EVENLY_WARN_NOT_CONVERGED:
        return "the held-out likelihood was still rising at the last epoch; allow more epochs";
    default:
        return nullptr;
    }
}

} // namespace evenly
