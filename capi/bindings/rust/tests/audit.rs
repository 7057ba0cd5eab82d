//! The audit, first that of tests/conformance/make_audit.py.
#![cfg(feature = "std")]
#![allow(clippy::result_large_err)]

mod expected;

use evenly::*;
use expected::Expected;

const TABLE: &str = include_str!("../../../../tests/conformance/table.csv");
const AUDIT: Expected = Expected(include_str!("../../../../tests/conformance/audit.txt"));

#[test]
fn audits_as_expected() -> Result<()> {
    let lines = Vec::from_iter(TABLE.lines().skip(1).map(|line| Vec::from_iter(line.split(','))));
    let cells = lines.iter().flat_map(|cells| &cells[..3]);
    let values = Vec::from_iter(cells.map(|cell| cell.parse::<f64>().unwrap()));
    let (rows, losses) = (Matrix::new(&values, 3)?, AUDIT.values("losses"));
    let options = JobOptions::new(Job::AUDIT, &[("seed", "5")])?.audit;
    let job = {
        // Neither has to outlive the call.
        let labels = Labels::new(lines.iter().map(|cells| cells[4].trim_matches('"')));
        Audit::new(rows, Some(&["x", "y", "z"]), &losses, Some(&labels), &options)?
    };
    assert_eq!(job.slices().unwrap_err().status(), Status::NOT_READY);
    let found = job.finish()?;
    let [first, second] = &found.slices()?[..] else { panic!("not two slices") };
    assert_eq!((&*first.text, &*second.text), ("x > 0 and z > 0", "class = high"));
    let Slice { share, loss, low, high, observed_loss, gamma, worst_case, .. } = *first;
    let figures = [first.rows as f64, share, loss, low, high, observed_loss, gamma, worst_case];
    AUDIT.check(figures, "figures");
    AUDIT.check(found.assign()?.iter().map(|slice| slice.map_or(-1.0, |k| k as f64)), "assigned");
    AUDIT.check(found.rows(1)?.iter().map(|&row| row as f64), "second_rows");
    assert_eq!((first.conditions[1].column, second.conditions[0].column), (Some(2), None));

    let error = audit(rows, &losses[1..], None, &options).err().unwrap();
    assert!(error.to_string().contains("279 losses for 280 rows"));
    assert!(Audit::new(rows, Some(&["x"]), &losses, None, &options).is_err());
    Ok(())
}

#[test]
fn a_tables_slices_have_its_names_and_levels() -> Result<()> {
    let cities = Vec::from_iter((0..900).map(|k| ["Oslo", "Rome", "Lima"][k % 3]));
    let ages = Vec::from_iter((0..900).map(|k| f64::from(20 + k * 7 % 50)));
    let errs = |(city, age): (&&str, &f64)| f64::from(*city == "Rome" && *age > 45.0);
    let losses = Vec::from_iter(cities.iter().zip(&ages).map(errs));
    let table = Table::builder()
        .column("age", &ages)
        .column("city", Column::from_iter(&cities))
        .finish()?;

    let found = evenly::audit(table.rows()?, &losses, None, &AuditOptions::default())?;
    for slice in found.slices()? {
        println!("{}: {} rows, loss {} to {}", slice.text, slice.rows, slice.low, slice.high);
    }

    let slice = &found.slices()?[0];
    assert_eq!(slice.text, "city = Rome and age > 45");
    let [city, age] = &slice.conditions[..] else { panic!("not two conditions") };
    assert_eq!((city.test, &city.levels[..]), (ConditionTest::IN, &["Rome".to_owned()][..]));
    assert_eq!((age.low, age.includes_low, age.high), (45.0, false, f64::INFINITY));
    assert!(slice.examples.len() == 5 && slice.examples.iter().all(|&row| losses[row] == 1.0));

    let nothing = audit(table.rows()?, &[0.5; 900], None, &Default::default())?.summary()?;
    assert_eq!((nothing.finding, nothing.slices), (AuditFinding::EQUAL_LOSSES, 0));
    assert!(nothing.message().contains("same loss"));
    Ok(())
}
