// The files that one run reads.
#pragma once

#include "files/gzip.hpp"

#include <map>
#include <vector>

namespace evenly::cli {

class Inputs {
  public:
    // Unpacked, if its content is gzip.
    Input open(const std::string &path);
    Input unpack(Input input, bool is_piped = false);
    // Lets the path be opened more than once. If it is a pipe, its bytes are held in memory.
    void keep(const std::string &path) { kept_.try_emplace(path); }

    // Fails if an input did not give its true bytes. Such bytes can cause any other failure first,
    // so ask before reporting one. What is left of each gzip is read, for its checksum.
    void check_for_damage();

  private:
    struct Packed {
        std::shared_ptr<Unpacker> unpacker;
        bool is_piped;
    };

    std::vector<Packed> packed_;
    std::map<std::string, std::optional<SharedBytes>> kept_;
};

} // namespace evenly::cli
