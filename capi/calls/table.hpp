// Opening a table that another call is given.
#pragma once

#include "boundary.hpp"
#include "table/table.hpp"

namespace evenly {

[[nodiscard]] inline Status open_finished_table(const evenly_table *table, const SourceTable *&self,
                                                Error *error) {
    EVENLY_TRY(open_handle(table, self, "table", error));
    if (self->phase == SourceTable::Phase::done) return EVENLY_OK;
    return fail(error, EVENLY_NOT_READY, "the table is not finished; step it until it is done");
}

} // namespace evenly
