// Apart from select.cpp, so that a program which only selects links nothing of fitting.
#include "boundary.hpp"
#include "model/fit_api.hpp"

using namespace evenly;

evenly_status evenly_select_fit_options_init(size_t struct_size, evenly_fit_options *options,
                                             evenly_error *error) {
    FitOptions smooth = fit_preset(EVENLY_PRESET_DEFAULT);
    smooth.scaling = EVENLY_SCALE_ZSCORE;
    smooth.sample_rows = 10000;
    return write_struct(smooth, struct_size, options, "options", error);
}
