#include "files/inputs.hpp"

#include "files/mapping.hpp"
#include "files/waiting.hpp"

#include <algorithm>
#include <chrono>
#include <thread>
#include <utility>

namespace evenly::cli {
namespace {

constexpr std::chrono::seconds longest_wait_for_pipe(3); // which may never end

void read_to_end(Unpacker &unpacker, bool is_piped) try {
    const auto deadline = Clock::now() + (is_piped ? longest_wait_for_pipe : forever);
    for (std::string piece; Clock::now() < deadline && !stop_requested(); piece.clear()) {
        if (!unpacker.ready())
            std::this_thread::sleep_for(std::chrono::milliseconds(1));
        else if (!unpacker.append_to(piece))
            return;
    }
} catch (const Stopped &) { // what has been read was sound
}

} // namespace

Input Inputs::open(const std::string &path) {
    const auto entry = kept_.find(path);
    if (entry == kept_.end() || !is_pipe(path)) return unpack(Input::open(path), is_pipe(path));
    if (!entry->second) entry->second = Input::open(path).whole();
    return unpack(Input::from_shared(input_name(path), *entry->second));
}

Input Inputs::unpack(Input input, bool is_piped) {
    if (!input.comes_next(gzip_magic)) return input;
    const auto is_sound = [](const Packed &packed) { return packed.unpacker->ended(); };
    packed_.erase(std::remove_if(packed_.begin(), packed_.end(), is_sound), packed_.end());
    std::string name = input.name();
    packed_.push_back({std::make_shared<Unpacker>(std::move(input)), is_piped});
    return {std::move(name), packed_.back().unpacker};
}

void Inputs::check_for_damage() {
    check_mapped_files();
    for (const Packed &packed : std::exchange(packed_, {}))
        read_to_end(*packed.unpacker, packed.is_piped);
}

} // namespace evenly::cli
