//! Chooses 4 of 10 flights, from a table with a category, numbers and a gap.
use evenly::{Column, Job, JobOptions, Table};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let carrier = ["AA", "AA", "AA", "AA", "AA", "UA", "UA", "UA", "UA", "HA"];
    let miles = [200, 210, 230, 1100, 220, 730, 720, 750, 740, 4980];
    let delay = [3.0, 5.0, 4.0, 95.0, 8.0, 12.0, f64::NAN, 10.0, 15.0, 0.0];
    let flights = Table::builder()
        .column("carrier", Column::from_iter(carrier))
        .column("miles", Column::from_iter(miles))
        .column("delay", &delay)
        .finish()?;
    let options = JobOptions::new(Job::SELECT, &[])?;
    for row in evenly::select_with(flights.rows()?, None, 4, &options)?.rows {
        println!("{row} {} {}", carrier[row], miles[row]);
    }
    Ok(())
}
