/* The audit of make_audit.py, through the C ABI. Run it in this folder. */
#define EXPECTED "audit.txt"
#include "expected.h"

enum { ROWS = 280 };

static double values[ROWS][3], losses[ROOM];
static int32_t labels[ROWS];

/* The other classes play no part, so they are taken as one. */
static void read_table(void) {
    FILE *file = open_file("table.csv");
    char word[32];
    require(fscanf(file, "%31s", word) == 1, "the header");
    for (int i = 0; i < ROWS; ++i) {
        double *row = values[i];
        require(fscanf(file, "%lf,%lf,%lf,%*[^,],\"%31[^\"]\"", row, row + 1, row + 2, word) == 4,
                "a row");
        labels[i] = strcmp(word, "high") == 0;
    }
    fclose(file);
    require(expected("losses", losses) == ROWS, "the losses");
}

int main(void) {
    read_table();
    const evenly_matrix rows = evenly_matrix_f64(values[0], ROWS, 3);
    const char *const names[] = {"x", "y", "z"};
    const evenly_audit_data data = {.struct_size = sizeof data,
                                    .rows = &rows,
                                    .names = names,
                                    .losses = losses,
                                    .loss_count = ROWS,
                                    .labels = labels,
                                    .classes = 2};
    evenly_audit_options options;
    check(evenly_audit_options_init(sizeof options, &options, &error));
    options.seed = 5;

    size_t size;
    evenly_audit *audit;
    evenly_progress progress = {.struct_size = sizeof progress};
    evenly_audit_summary summary = {.struct_size = sizeof summary};
    check(evenly_audit_size(&data, &options, &size, &error));
    check(evenly_audit_init(&data, &options, take(size), size, &audit, &error));
    while (!progress.done) check(evenly_audit_step(audit, NULL, &progress, &error));
    check(evenly_audit_describe(audit, &summary, &error)); /* summary.slices may be 0 */
    require(summary.slices == 2, "two slices");

    evenly_slice slice = {.struct_size = sizeof slice};
    check(evenly_audit_slice(audit, 0, &slice, &error));
    require(strcmp(slice.text, "x > 0 and z > 0") == 0, slice.text);
    const double figures[] = {(double)slice.rows, slice.share,     slice.loss,
                              slice.low,          slice.high,      slice.observed_loss,
                              slice.gamma,        slice.worst_case};
    compare("figures", figures, 8);

    int32_t assigned[ROWS];
    int64_t numbers[ROWS];
    check(evenly_audit_assign(audit, assigned, &error));
    for (int i = 0; i < ROWS; ++i) numbers[i] = assigned[i];
    compare_rows("assigned", numbers, ROWS);
    check(evenly_audit_slice(audit, 1, &slice, &error));
    check(evenly_audit_rows(audit, 1, numbers, &error));
    compare_rows("second_rows", numbers, slice.rows);
    return report();
}
