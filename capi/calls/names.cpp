// Labels and columns.
#include "model/names.hpp"

#include "boundary.hpp"
#include "naming/classes.hpp"
#include "naming/columns.hpp"

using namespace evenly;

namespace {

Status read_labels(const evenly_labels *labels, evenly_labels &read, Error *error) {
    EVENLY_REQUIRE(labels);
    EVENLY_TRY(read_options(labels, read, "labels", error));
    if (read.type < EVENLY_VALUES_TEXT || read.type > EVENLY_VALUES_CELLS)
        return fail(error, EVENLY_BAD_ARGUMENT,
                    "the labels have type %lld; use an EVENLY_VALUES_ value", lld(read.type));
    EVENLY_TRY(check_count(read.count, 0, INT32_MAX, "the number of labels", error));
    if (read.count > 0) EVENLY_REQUIRE(labels->values);
    return check_count(read.rows, 0, EVENLY_MAX_ROWS, "the number of rows", error);
}

Status read_classes(const evenly_classes *classes, evenly_classes &read, Error *error) {
    EVENLY_REQUIRE(classes);
    EVENLY_TRY(read_options(classes, read, "classes", error));
    EVENLY_TRY(check_count(read.count, 1, EVENLY_MAX_CLASSES, "the number of classes", error));
    return Names::check(read.names, read.count, "class", error);
}

// A table may be wider than a model can be, and have long names in columns that are not used.
Status read_columns(const evenly_columns *columns, const char *owner, evenly_columns &read,
                    Error *error) {
    EVENLY_TRY(read_options(columns, read, "columns", error));
    if (read.owner == nullptr) read.owner = owner;
    EVENLY_TRY(check_count(read.count, 0, INT32_MAX, "the number of columns", error));
    for (const char *name : optional(read.names, read.count)) EVENLY_REQUIRE(name);
    return EVENLY_OK;
}

} // namespace

evenly_status evenly_classes_find_size(const evenly_labels *labels, size_t *size,
                                       evenly_error *error) {
    evenly_labels given{};
    EVENLY_TRY(read_labels(labels, given, error));
    EVENLY_REQUIRE(size);
    return measure(ClassFinder(given), *size, error);
}

evenly_status evenly_classes_find(const evenly_labels *labels, void *memory, size_t memory_size,
                                  evenly_classes *classes, int32_t *numbers, evenly_error *error) {
    evenly_labels given{};
    EVENLY_TRY(read_labels(labels, given, error));
    if (LabelValues(given).rows() > 0) EVENLY_REQUIRE(numbers);
    ClassFinder finder(given);
    EVENLY_TRY(place(finder, memory, memory_size, "memory", error));
    evenly_classes found{};
    EVENLY_TRY(finder.run(found, numbers, error));
    return write_result(found, classes, "classes", error);
}

evenly_status evenly_labels_are_targets(const evenly_labels *labels, void *scratch,
                                        size_t scratch_size, int32_t *answer, evenly_error *error) {
    evenly_labels given{};
    EVENLY_TRY(read_labels(labels, given, error));
    EVENLY_REQUIRE(answer);
    ClassFinder finder(given);
    EVENLY_TRY(place(finder, scratch, scratch_size, "scratch", error));
    return finder.are_targets(*answer, error);
}

evenly_status evenly_classes_match_size(const evenly_classes *classes, const evenly_labels *labels,
                                        size_t *size, evenly_error *error) {
    evenly_classes known{};
    evenly_labels given{};
    EVENLY_TRY(read_classes(classes, known, error));
    EVENLY_TRY(read_labels(labels, given, error));
    EVENLY_REQUIRE(size);
    return measure(ClassMatcher(known, given), *size, error);
}

evenly_status evenly_classes_match(const evenly_classes *classes, const evenly_labels *labels,
                                   void *scratch, size_t scratch_size, int32_t *numbers,
                                   evenly_error *error) {
    evenly_classes known{};
    evenly_labels given{};
    EVENLY_TRY(read_classes(classes, known, error));
    EVENLY_TRY(read_labels(labels, given, error));
    if (LabelValues(given).rows() > 0) EVENLY_REQUIRE(numbers);
    ClassMatcher matcher(known, given);
    EVENLY_TRY(place(matcher, scratch, scratch_size, "scratch", error));
    return matcher.run(numbers, error);
}

evenly_status evenly_label_name(const evenly_labels *labels, int64_t number, char *name,
                                size_t size, evenly_error *error) {
    evenly_labels given{};
    EVENLY_TRY(read_labels(labels, given, error));
    if (number < 0 || number >= given.count)
        return fail(error, EVENLY_BAD_ARGUMENT, "there is no label %lld among %lld", lld(number),
                    lld(given.count));
    const LabelValues values(given);
    EVENLY_TRY(values.check_value(number, false, error));
    NumberText spelled;
    const Text text = text_of(values.name(number, spelled));
    EVENLY_TRY(check_buffer(name, size, text.size + 1, "name", error));
    std::copy_n(text.data, text.size + 1, name);
    return EVENLY_OK;
}

evenly_status evenly_columns_match_size(const evenly_columns *offered, const evenly_columns *wanted,
                                        size_t *size, evenly_error *error) {
    evenly_columns has{};
    evenly_columns needs{};
    EVENLY_REQUIRE(offered);
    EVENLY_REQUIRE(size);
    EVENLY_TRY(read_columns(offered, "the table", has, error));
    EVENLY_TRY(read_columns(wanted, "the fitted data", needs, error));
    return measure(ColumnMatcher(has, needs), *size, error);
}

evenly_status evenly_columns_match(const evenly_columns *offered, const evenly_columns *wanted,
                                   void *scratch, size_t scratch_size, int32_t *chosen,
                                   int32_t *count, evenly_error *error) {
    evenly_columns has{};
    evenly_columns needs{};
    EVENLY_REQUIRE(offered);
    EVENLY_REQUIRE(count);
    EVENLY_TRY(read_columns(offered, "the table", has, error));
    EVENLY_TRY(read_columns(wanted, "the fitted data", needs, error));
    if (has.count > 0) EVENLY_REQUIRE(chosen);
    ColumnMatcher matcher(has, needs);
    EVENLY_TRY(place(matcher, scratch, scratch_size, "scratch", error));
    return matcher.run(chosen, *count, error);
}
