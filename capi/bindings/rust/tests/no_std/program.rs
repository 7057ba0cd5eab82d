//! Scores, collects and bounds with no `std` and no allocator. It exits with 0 if all is well.
#![no_std]
#![no_main]

use evenly::{risk, Collector, CollectorOptions, Kernels, Matrix, Model, Parallel};
use evenly::{Column, Kind, Like, Table, Text};

#[repr(C, align(8))]
struct Aligned<Bytes: ?Sized>(Bytes);
static FLASH: &Aligned<[u8]> = &Aligned(*include_bytes!("model.evenly"));

#[allow(clippy::result_large_err)]
fn run() -> evenly::Result<bool> {
    let (mut memory, mut scratch, mut state) = ([0; 4 << 10], [0; 64 << 10], [0; 256 << 10]);
    let model = Model::view_in(&FLASH.0, Kernels::SCALAR, &mut memory)?;
    let (row, class) = ([0.5f32; 6], model.class_number("10"));

    let mut log_density = [0.0];
    let classes = class.as_ref().map(core::slice::from_ref);
    let rows = Matrix::new(&row, 6)?;
    model.score_into(rows, classes, Parallel::NONE, &mut scratch, &mut log_density)?;

    let options = CollectorOptions::default().keep(8);
    let decision = Collector::new_in(&model, &options, &mut state)?.offer(&row, class)?;

    let (doors, mut room) = ([Text::from(c"open"), Text::from(c"shut")], [0; 8 << 10]);
    let columns = [(c"volts", Column::from(&[3.3, 3.1])), (c"door", Column::from(&doors))];
    let table = Table::new_in(&columns, Like::nothing(), &mut room)?.finish()?;

    let limits = risk::Options::default();
    let assessed = risk::assess_in(&[0.0, 0.0, 0.0, 1.0], None, 0.1, &limits, &mut scratch, None)?;

    let near = |a: f64, b: f64| (-1e-5..1e-5).contains(&(a - b));
    Ok(decision.slot() == Some(0)
        && table.column(1)?.kind == Kind::CATEGORY
        && near(decision.log_density, log_density[0])
        && near(assessed.dd_risk, risk::dd_risk(0.25, 0.1)?.dd_risk))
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
