#include "collect/cover/cover.hpp"

namespace evenly {
namespace {

constexpr float most_score = 1e15F;
constexpr float first_price = 0.6F; // for each number
constexpr float remoteness_weight = 0.3F;
constexpr float surprise_weight = 0.1F, urgent_weight = 0.2F;
constexpr float urgent_surprise = 270; // which is about 17 deviations, or odds of 370 to 1

// A reservoir's events are found as with a rate, which falls as the stream grows.
constexpr double most_event_rate = 0.1;
constexpr double events_per_slot = 1.5;
constexpr float reservoir_slack = 40;
constexpr float outstanding_worth = 1.2F;
constexpr float most_outstanding = 8;

} // namespace

Cover Cover::layout(Arena &arena, const CollectorShape &shape, const CollectorOptions &options,
                    double run_length) {
    Cover cover;
    cover.window_ = options.window;
    cover.slots_ = options.keep / options.window;
    cover.settle_ = options.settle_rows / options.window;
    cover.rate_ = options.rate / run_length;
    cover.uniform_share_ = static_cast<float>(options.uniform_share / (2 - options.uniform_share));
    cover.features_ = Features::layout(arena, shape, options.window);
    const int64_t numbers = cover.features_.numbers().size, codes = cover.features_.codes().size;
    const auto width = static_cast<float>(static_cast<int32_t>(std::max<int64_t>(numbers, 1)));
    const auto distance = static_cast<float>(options.repeat_distance);
    cover.echo_reach_ = distance * std::fabs(distance) * width;
    cover.price_ = Price(first_price * width);
    cover.scales_ = Scales::layout(arena, numbers);
    cover.tally_ = Tally::layout(arena, codes);
    cover.landmarks_ = Landmarks::layout(arena, options.memory_rows, numbers, codes);
    return cover;
}

bool Cover::add(const CollectorShape &shape, int64_t row, Span<const double> values, int32_t label,
                double cut) {
    const int64_t place = window_ > 1 ? row % window_ : 0;
    features_.add(shape, place, values, label);
    cut_ = std::max(place > 0 ? cut_ : 0, static_cast<float>(cut));
    return place == window_ - 1;
}

Terms Cover::terms(int64_t number) const {
    Terms terms{rate_, uniform_share_, 0, Ledger::reserve};
    if (slots_ > 0) {
        const auto slots = static_cast<double>(slots_);
        terms.rate =
            std::min(most_event_rate, events_per_slot * slots / static_cast<double>(number + 1));
        terms.slack = reservoir_slack;
        terms.reserve = static_cast<float>(slots / 4);
    } else if (number < settle_) {
        terms.unsettled = static_cast<float>(static_cast<double>(settle_ - number - 1));
        terms.waves = scales_.waves();
    }
    return terms;
}

Cover::Bid Cover::bid(int64_t number, bool stuck) {
    const Span<const float> codes = features_.codes();
    scales_.place(features_.numbers());
    if (!stuck) {
        scales_.learn(landmarks_);
        tally_.learn(codes);
    }
    const float distance = landmarks_.empty()
                               ? price_.value()
                               : landmarks_.nearest(scales_.point(), scales_.gains(), codes);
    float surprise = scales_.surprise() + tally_.surprise(codes);
    if (echoes_.overflow(surprise > 0 && (cut_ < 1 || distance <= echo_reach_))) surprise = 0;

    Bid bid{terms(number), {stuck, surprise > urgent_surprise}, 0, cut_};
    surprise *= bid.claim.urgent ? urgent_weight : surprise_weight;
    if (cut_ == 1 || bid.claim.urgent)
        bid.score = std::min(distance * (1 + remoteness_weight * scales_.remoteness()) + surprise,
                             most_score);
    bid.chance = price_.chance(bid.terms, bid.score, bid.cut, bid.claim);
    return bid;
}

// An event stands for all the rows since the last. It weighs more if it beat the price by far, but
// a burst of such events shares that.
double Cover::reservoir_weight(const Bid &bid, bool event) const {
    const float worth = price_.worth(bid.terms, bid.score, bid.claim);
    const float near = std::min(worth, 1.0F);
    const float others = bid.cut * std::max<float>(uniform_share_, least_weight) +
                         (1 - uniform_share_) * near * near * near / 7;
    const float excess =
        std::clamp(worth / outstanding_worth / (1 + burst_.recent), 1.0F, most_outstanding);
    const double own = event ? excess * excess / bid.terms.rate : 0;
    return std::max(others, 1e-30F) + (1 - uniform_share_) * own;
}

void Cover::settle(const Bid &bid, bool event, double cost) {
    burst_.add(event && bid.score > outstanding_worth * price_.value());
    price_.book(bid.terms, bid.score, cost, bid.claim);
    if (event) landmarks_.add(scales_.point(), features_.codes());
}

float Cover::strangeness() const {
    float sum = scales_.from_frozen();
    for (const float code : features_.codes()) sum += code * 0x1p-22F;
    return sum;
}

bool Cover::valid() const {
    return within(cut_, 0.0F, 1.0F) && echoes_.valid() && burst_.valid() && price_.valid() &&
           features_.valid() && scales_.valid() && tally_.valid() && landmarks_.valid();
}

} // namespace evenly
