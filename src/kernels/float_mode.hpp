// Adam's averages for idle units decay into denormal numbers, which many processors handle a
// hundred times slower. While one of these lives, the thread treats them as zero; then the host's
// mode is back.
#pragma once

#include <cstdint>

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

namespace evenly {

class FlushDenormals {
  public:
    FlushDenormals() : saved_(read()) { write(saved_ | flush_bits); }
    ~FlushDenormals() { write(saved_); }
    FlushDenormals(const FlushDenormals &) = delete;
    FlushDenormals &operator=(const FlushDenormals &) = delete;

  private:
#if defined(__x86_64__)
    static constexpr uint64_t flush_bits = 0x8040; // MXCSR: flush to zero, denormals are zero
    static uint64_t read() { return _mm_getcsr(); }
    static void write(uint64_t mode) { _mm_setcsr(static_cast<unsigned>(mode)); }
#elif defined(__aarch64__)
    static constexpr uint64_t flush_bits = uint64_t{1} << 24; // FPCR.FZ
    static uint64_t read() {
        uint64_t mode = 0;
        asm volatile("mrs %0, fpcr" : "=r"(mode));
        return mode;
    }
    static void write(uint64_t mode) { asm volatile("msr fpcr, %0" : : "r"(mode) : "memory"); }
#else
    static constexpr uint64_t flush_bits = 0;
    static uint64_t read() { return 0; }
    static void write(uint64_t /*mode*/) {}
#endif
    uint64_t saved_;
};

} // namespace evenly
