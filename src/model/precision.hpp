// Writing a model's file again, with its flow's weights in the other precision.
#pragma once

#include "model/parts.hpp"

namespace evenly {

class Conversion {
  public:
    // Gives `density` the sizes that it has in the other precision, and remembers its weights.
    void start(DensityParts &density);
    bool started() const { return !floats_.empty() || !halves_.empty(); }

    // Writes and seals the file of those parts, whose arrays may have any alignment. `file` is
    // 8-aligned and of their file_size(). The parts become its own.
    [[nodiscard]] Status write(ModelParts &parts, Span<uint8_t> file, Error *error) const;

  private:
    Span<const float> floats_;
    Span<const Half> halves_;
};

} // namespace evenly
