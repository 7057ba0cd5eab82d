// The audit.
#include "boundary.hpp"
#include "options/option.hpp"

using namespace evenly;

evenly_status evenly_audit_options_init(size_t struct_size, evenly_audit_options *options,
                                        evenly_error *error) {
    return write_struct(defaults<evenly_audit_options>(), struct_size, options, "options", error);
}
