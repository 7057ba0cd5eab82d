//! Logs a sensor under cover, with no `std`, no allocator and no code for models. It exits with 0 if
//! all is well.
#![no_std]
#![no_main]

use evenly::{Collector, CollectorOptions, StateInfo, Stream};

#[allow(clippy::result_large_err)]
fn run() -> evenly::Result<bool> {
    let (mut memory, mut flash) = ([0; 32 << 10], [0; 32 << 10]);
    let stream = Stream::new(2).gap_value(i16::MIN);
    let options = CollectorOptions::default().rate(0.05).before(3);
    let mut collector = Collector::cover_in(&stream, &options, &mut memory)?;

    let (mut rows, mut slots, mut probabilities) = ([0; 4], [0; 4], [0.0; 4]); // lookback + 1
    let mut stored = 0;
    for i in 0..900_i16 {
        let decision = collector.offer(&[i * 31 % 101, i % 7], None)?;
        stored += collector.kept_into(&[decision], &mut rows, &mut slots, &mut probabilities)?;
    }

    let saved = &mut flash[..collector.save_with_size(4)?];
    collector.save_with_into(b"rows", saved)?;
    let restarted = Collector::load_cover_in(saved, &mut memory)?;
    Ok(stored > 0
        && restarted.info()?.kept == stored as i64
        && StateInfo::of(saved)?.attachment == b"rows")
}

#[no_mangle]
extern "C" fn main() -> i32 {
    run().map_or(2, |right| i32::from(!right))
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    extern "C" {
        fn abort() -> !;
    }
    // SAFETY: it takes nothing.
    unsafe { abort() }
}
