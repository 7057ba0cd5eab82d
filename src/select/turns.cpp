#include "select/turns.hpp"

#include <algorithm>
#include <tuple>

namespace evenly {

// In a heap, a waits for b if it is the lesser.
bool Turns::block_waits(const Entry &a, const Entry &b) {
    return std::tuple(a.offer.kind, -a.offer.gain, a.block) >
           std::tuple(b.offer.kind, -b.offer.gain, b.block);
}

auto Turns::class_waits() const {
    return [this](const Class &a, const Class &b) {
        const auto place = [this](const Class &group) {
            const Offer &best = blocks_[group.first].offer;
            return std::tuple(best.kind, group.rows, -best.gain, group.label);
        };
        return place(a) > place(b);
    };
}

Turns Turns::layout(Arena &arena, int64_t classes, int64_t most_blocks) {
    Turns turns;
    turns.blocks_ = arena.take<Entry>(most_blocks);
    turns.classes_ = arena.take<Class>(classes);
    return turns;
}

void Turns::add(int32_t label, int64_t head_start, Offer offer) {
    if (class_count_ == 0 || classes_[class_count_ - 1].label != label)
        classes_[class_count_++] = {label, block_count_, 0, head_start};
    Class &group = classes_[class_count_ - 1];
    blocks_[block_count_] = {offer, block_count_};
    ++block_count_;
    const Span<Entry> heap = blocks_.slice(group.first, ++group.count);
    std::push_heap(heap.begin(), heap.end(), block_waits);
}

void Turns::start() {
    classes_ = classes_.first(class_count_);
    std::make_heap(classes_.begin(), classes_.end(), class_waits());
}

void Turns::pass_on(Offer offer, int64_t rows) {
    std::pop_heap(classes_.begin(), classes_.end(), class_waits());
    Class &group = classes_[class_count_ - 1];
    const Span<Entry> heap = blocks_.slice(group.first, group.count);
    std::pop_heap(heap.begin(), heap.end(), block_waits);
    heap[heap.size - 1].offer = offer;
    std::push_heap(heap.begin(), heap.end(), block_waits);
    group.rows += rows;
    std::push_heap(classes_.begin(), classes_.end(), class_waits());
}

} // namespace evenly
