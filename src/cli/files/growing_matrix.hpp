// A matrix of doubles whose number of rows is not known beforehand.
#pragma once

#include <evenly/evenly.hpp>

#include <cstdlib>
#ifdef __linux__
#include <sys/mman.h>
#include <unistd.h>
#endif

namespace evenly::cli {

// It grows by realloc, which moves a large block's pages where a vector would copy them.
class GrowingMatrix {
  public:
    explicit GrowingMatrix(size_t width) : width_(width) {}

    // Room for one more row, until the next call.
    double *add_row() {
        if (rows_ == capacity_) {
            capacity_ = std::max<size_t>(2 * capacity_, 16);
            if (capacity_ > PTRDIFF_MAX / sizeof(double) / (width_ + 1)) throw std::bad_alloc();
            double *held = values_.release();
            void *grown = std::realloc(held, (capacity_ * width_ + 1) * sizeof(double));
            values_.reset(grown != nullptr ? static_cast<double *>(grown) : held);
            if (grown == nullptr) throw std::bad_alloc();
            ask_for_large_pages();
        }
        return values_.get() + width_ * rows_++;
    }

    const double *data() const { return values_.get(); }

    Matrix finish() && {
        const evenly_matrix view = evenly_matrix_f64(values_.get(), rows_, width_);
        return {view, std::move(values_)};
    }

  private:
    // They spare most page faults. A refusal does no harm.
    void ask_for_large_pages() const {
#ifdef MADV_HUGEPAGE
        const size_t bytes = capacity_ * width_ * sizeof(double);
        if (bytes < size_t{4} << 20) return;
        const size_t into_page = reinterpret_cast<uintptr_t>(values_.get()) % getpagesize();
        madvise(reinterpret_cast<char *>(values_.get()) - into_page, into_page + bytes,
                MADV_HUGEPAGE);
#endif
    }

    size_t width_;
    size_t rows_ = 0;
    size_t capacity_ = 0;
    std::unique_ptr<double, void (*)(void *)> values_{nullptr, std::free};
};

} // namespace evenly::cli
