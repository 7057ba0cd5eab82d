// The outputs of `collect` and `merge`, and the bytes that kept rows give in each.
#pragma once

#include "job.hpp"
#include "stream/attachment.hpp"

namespace evenly::cli {

// -o, --rows and the flags that go with them.
std::vector<Flag> kept_output_flags(const std::string &help_for_numbers);
// Fails unless those flags make sense together.
void check_kept_outputs(Job &job);
// Where the rows themselves go, if anywhere.
Output *rows_output(Job &job);

class KeptOutput {
  public:
    // One for each output that is asked for. If the rows are `merged`, each also names its state.
    static std::vector<KeptOutput> all(Job &job, const RowForm &form, bool merged = false);

    Output &output() const { return output_; }
    Content content() const { return content_; }

    // Whether it can be written a few rows at a time, as a header and then bodies.
    bool can_grow() const;
    bool is_array() const;
    std::string header(int64_t count) const; // an array's holds the count, in a fixed size
    std::string body(const std::vector<HeldRow> &rows) const;

    void write_whole(const std::vector<HeldRow> &rows) const;

  private:
    KeptOutput(const Job &job, Output &output, Content content, const RowForm &form, bool merged);

    Names notes_on(const HeldRow &row) const;
    std::string body(const HeldRow &row) const;
    void write_parquet(const std::vector<HeldRow> &rows) const;

    const Arguments &arguments_;
    Output &output_;
    Content content_;
    const RowForm &form_;
    bool merged_;
    Names note_names_; // of the columns that --annotate adds
};

// Says how many kept rows could not be written, if any.
void warn_of_missing_rows(Job &job, int64_t count);

} // namespace evenly::cli
