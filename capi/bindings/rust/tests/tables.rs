//! Tables of numbers, categories and times. The Julia package's tests make the same one.
#![cfg(feature = "std")]
#![allow(clippy::result_large_err)]

mod arrow;

use std::ptr::null;
use std::time::{Duration, UNIX_EPOCH};

use evenly::*;

fn carrier(k: usize) -> Option<&'static str> {
    (k % 31 != 5).then_some(if k == 200 { "rare" } else { ["AA", "UA", "DL"][k * k % 7 % 3] })
}

fn each<T: Value>(value: impl Fn(usize) -> T) -> Column<'static> {
    (0..240).map(value).collect()
}

fn columns() -> Vec<(&'static str, Column<'static>)> {
    let hour = |k| UNIX_EPOCH + Duration::from_secs(1_704_067_200 + 3600 * k as u64);
    vec![
        ("id", each(|k| 1000 + k)),
        ("delay", each(|k| (k % 17 != 3).then_some((k * 37 % 101) as f64 / 4.0))),
        ("load", each(|k| (k * 53 % 97) as f32 / 8.0)),
        ("seats", each(|k| (k % 29 != 7).then_some((k * 7 % 23) as i32))),
        ("carrier", each(carrier)),
        ("late", each(|k| k % 5 == 0)),
        ("at", each(|k| hour(7 * k))),
        ("crew", each(|k| format!("c{}", k / 6))),
    ]
}

fn add<'a, 'l>(
    table: TableBuilder<'a, 'l>,
    (name, values): (&str, Column<'a>),
) -> TableBuilder<'a, 'l> {
    table.column(name, values)
}

fn mixed<'l>() -> TableBuilder<'static, 'l> {
    columns().into_iter().fold(Table::builder(), add)
}

fn reversed<'l>(like: impl Into<Like<'l>>) -> Result<Table<'static>> {
    columns().into_iter().rev().fold(Table::builder(), add).like(like).finish()
}

fn without_crew() -> Result<Table<'static>> {
    mixed().role("crew", Kind::UNUSED).missing_values(["?"]).finish()
}

fn kinds(table: &Table) -> Result<String> {
    Ok(table.columns()?.iter().map(|column| format!("{:?}", column.kind).remove(0)).collect())
}

/// With a gap as -1, since NaN equals nothing.
fn values(table: &Table) -> Result<Vec<f64>> {
    let values = table.read(0..table.rows()?.rows())?;
    Ok(values.into_iter().map(|value| if value.is_nan() { -1.0 } else { value }).collect())
}

fn selector<'a>(table: &'a Table, keep: usize, more: SelectionInputs<'a>) -> Result<Selector<'a>> {
    let options = JobOptions::new(Job::SELECT, &[("kernels", "scalar"), ("seed", "5")])?;
    Selector::new(table.rows()?, None, keep, &options, more)?.finish()
}

fn small() -> FitOptions {
    FitOptions::default().layers(1).hidden(8).max_epochs(2)
}

#[test]
fn kinds_are_guessed_or_given() -> Result<()> {
    let table = mixed().finish()?;
    assert_eq!(kinds(&table)?, "UNNNCNTC");
    assert_eq!(table.places()?, [1, 2, 3, 4, 5, 6, 7]);
    let [id, delay, _, seats, carrier, ..] = table.columns()?[..] else { unreachable!() };
    assert_eq!((id.note, delay.gaps, seats.gaps), (Note::ID, 14, 9));
    assert_eq!((carrier.name, carrier.levels), ("carrier", 5));
    assert_eq!(table.warnings()?, [id.message()]);
    assert_eq!((table.cell(200, 4)?, table.cell(5, 4)?), (Some("rare".into()), None));
    assert_eq!(table.read(1..2)?[..3], [9.25, 6.625, 7.0]);

    let given = mixed().role("id", Kind::NUMBER).role("LATE", Kind::CATEGORY);
    let given = given.role("4", Kind::FEATURE).only_roles().missing_values(["UA"]).finish()?;
    assert_eq!((kinds(&given)?.as_str(), given.column(4)?.levels), ("NUUUCCUU", 4));
    assert_eq!(values(&reversed(&given)?)?, values(&given)?);
    Ok(())
}

#[test]
fn every_type_of_value_is_read() -> Result<()> {
    let one = |column: Column| values(&Table::builder().column("x", column).finish()?);
    assert_eq!(one((&[1.5f32, f32::NAN]).into())?, [1.5, -1.0]);
    assert_eq!(one(Column::from(&vec![4i64, 9]).coded(&[1, -1, 0, 1]))?, [9.0, -1.0, 4.0, 9.0]);
    assert_eq!(one([Some(7u8), None].iter().collect())?, [7.0, -1.0]);
    assert_eq!(one(Column::from_iter([UNIX_EPOCH - Duration::from_millis(2500)]))?, [-2.5]);
    assert_eq!(one(Column::seconds(&[86400.0]))?, one(Column::from_iter(["1970-01-02"]))?);
    let words = one(Column::from_iter([Some("b"), None, Some("a")]))?;
    assert_eq!(one(Column::from_iter(["a", "b"]).coded(&[1, -1, 0]))?, words);
    assert_eq!(one((&[c"b".into(), Text::default(), c"a".into()]).into())?, words);
    let long = Table::builder().column("x", Column::from_iter([u64::MAX, 0])).finish()?;
    assert_eq!(long.cell(0, 0)?, Some(u64::MAX.to_string()));
    Ok(())
}

#[test]
fn an_arrow_batch_gives_its_children_from_each_chunk() -> Result<()> {
    let (numbers, valid) = ([3i16, 0, 5, 8], [0b1101u8]);
    let buffers = [valid.as_ptr().cast(), numbers.as_ptr().cast()];
    let (field, child) = (arrow::schema(c"s", c"n", &[]), arrow::array(0, 4, &buffers, &[]));
    let (fields, children, none) = ([&field as *const _], [&child as *const _], [null()]);
    let schema = arrow::schema(c"+s", c"", &fields);
    let chunks = [2, 0].map(|offset| arrow::array(offset, 2, &none, &children));
    // SAFETY: the structs are Arrow's, and everything outlives the table.
    let table = Table::builder().column("", unsafe { Column::arrow(&schema, &chunks) }).finish()?;
    assert_eq!((table.column(0)?.name, values(&table)?), ("n", vec![5.0, 8.0, 3.0, -1.0]));
    Ok(())
}

#[test]
fn a_table_works_in_steps_in_the_callers_memory() -> Result<()> {
    let columns = [(c"code", Column::from(&[7i64, 7, 9]).kind(Kind::CATEGORY))];
    let mut memory = vec![0; Table::size(&columns, Like::nothing())?];
    let short = Table::new_in(&columns, Like::nothing(), &mut memory[..64]).unwrap_err();
    assert_eq!(short.status(), Status::SHORT_BUFFER);
    let mut table = Table::new_in(&columns, Like::nothing(), &mut memory)?;
    assert_eq!(table.rows().unwrap_err().status(), Status::NOT_READY);
    while !table.step()?.is_done() {}
    assert_eq!((table.column(0)?.levels, table.cell_into(2, 0, &mut [0; 2])?), (2, Some("9")));
    Ok(())
}

#[test]
fn quotas_and_groups_hold() -> Result<()> {
    let table = without_crew()?;
    let quotas = SelectionInputs::default().min_per(&[("carrier", 4)]).max_per(&[("late", 25)]);
    let job = selector(&table, 50, quotas)?;
    let kept = job.selection()?.rows;
    assert!(kept.contains(&200) && kept.iter().filter(|&&k| carrier(k).is_none()).count() >= 4);
    assert_eq!(kept.iter().filter(|&k| k % 5 == 0).count(), 25);
    assert_eq!(job.summary()?.short_levels, 1);

    let crews = SelectionInputs::default().group_column("crew");
    let job = selector(&table, 40, crews)?;
    let kept = job.selection()?.rows;
    assert!(kept.chunks(6).all(|crew| crew[0] % 6 == 0 && crew[5] == crew[0] + 5));
    assert_eq!((kept.len(), job.explain(2)?.columns.len()), (36, 72));

    let loads = Table::builder().column("load", columns().remove(2).1).finish()?;
    assert_eq!(selector(&loads, 40, crews.table(&table))?.summary()?.groups, 6);
    Ok(())
}

/// Julia's tests expect the same rows. When the method changes, this prints the file's new text.
#[test]
fn the_rows_are_those_that_julia_chooses() -> Result<()> {
    let (table, plain) = (without_crew()?, SelectionInputs::default());
    let quotas = plain.min_per(&[("carrier", 3)]).max_per(&[("late", 12)]);
    let mut text = String::new();
    for (name, more) in
        [("covered", plain), ("quotas", quotas), ("groups", plain.group_column("crew"))]
    {
        let rows = selector(&table, 20, more)?.selection()?.rows;
        text +=
            &format!("{name} {}\n", Vec::from_iter(rows.iter().map(usize::to_string)).join(" "));
    }
    assert!(text == include_str!("expected/tables.txt"), "expected/tables.txt would be:\n{text}");
    Ok(())
}

#[test]
fn a_model_keeps_the_names_and_kinds() -> Result<()> {
    let table = without_crew()?;
    let model = Fit::new(table.rows()?, None, &small(), &Default::default())?.finish()?.model()?;
    let ColumnInfo { name, kind, has_gaps, .. } = model.column(3)?;
    assert_eq!((name, kind, has_gaps), (Some("carrier"), Kind::CATEGORY, true));
    let (scores, again) = (model.score(table.rows()?, None)?, reversed(&model)?);
    assert_eq!(model.score(again.rows()?, None)?, scores);
    assert_eq!(model.score(Matrix::new(&table.read(0..240)?, 6)?, None)?, scores);
    assert!((model.weigh(again.rows()?, None)?.weights.iter().sum::<f64>() - 240.0).abs() < 1e-6);
    assert_eq!(model.select(again.rows()?, None, 20, 0)?.rows.len(), 20);
    Ok(())
}

#[test]
#[cfg(feature = "blas")]
fn tuning_takes_tables() -> Result<()> {
    let table = mixed().role("late", Kind::UNUSED).finish()?;
    let (held, late) = (reversed(&table)?, Labels::new((0..240).map(|k| k % 5 == 0)));
    let data = TuneData {
        rows: table.rows()?,
        validation_rows: held.rows()?,
        outcomes: Outcomes::Labels(&late, &late),
        validation_groups: None,
    };
    let weights = Tune::new(data, &small(), &TuneOptions::default())?.finish()?.weights()?;
    assert!((weights.iter().sum::<f64>() - 240.0).abs() < 1e-6);
    Ok(())
}

#[test]
fn a_cold_collector_outlives_the_table_whose_kinds_it_took() -> Result<()> {
    let options = CollectorOptions::default().keep(10);
    let mut collector = Collector::cold_like(&without_crew()?, &options, &small())?;
    let batch = reversed(&collector)?;
    for _ in 0..2 {
        collector.offer_rows(batch.rows()?, None)?;
    }
    while !collector.step(Parallel::NONE)?.is_done() {}
    assert_eq!(collector.model()?.column(3)?.kind, Kind::CATEGORY);
    Ok(())
}

#[test]
fn only_the_library_reads_a_tables_rows() -> Result<()> {
    let (x, y) = (vec![1.5, 2.5, 0.5], vec![0.25, 4.0, 1.0]);
    let plain = Table::builder().column("x", &x).column("y", &y).finish()?;
    let model = Fit::new(plain.rows()?, None, &small(), &Default::default())?.finish()?.model()?;
    assert_eq!(model.column(1)?.name, Some("y"));
    assert_eq!((plain.rows()?.get(0, 1), mixed().finish()?.rows()?.get(0, 0)), (None, None));
    assert!(model.arrange(plain.rows()?, &["x", "y"]).unwrap_err().message().contains("like"));
    Ok(())
}

#[test]
fn a_wrong_table_is_an_error_that_names_the_cause() -> Result<()> {
    #[track_caller]
    fn refused<T>(result: Result<T>, words: &str) {
        let error = result.err().expect(words);
        assert!(error.message().contains(words), "{error}");
    }
    let one = |column: Column| Table::builder().column("a", column).finish().map(drop);
    refused(one(Column::from_iter(["x", "y\0"])), "row 1, column \"a\" holds a NUL");
    refused(one(Column::from_iter(["1", "2", "x"])), "row 2, column 'a': 'x' is not a number");
    refused(one(Column::from(&[1.0]).coded(&[0, 1])), "row 1, column 'a' is malformed");
    refused(one(Column::from(&[1.0]).coded(&[0]).coded(&[0])), "coded twice");
    refused(Table::builder().finish(), "no columns");
    refused(mixed().column("short", &[1.0]).finish(), "same length");
    refused(mixed().role("nope", Kind::TIME).finish(), "no column 'nope'");
    let (table, more) = (mixed().finish()?, SelectionInputs::default());
    refused(table.read(239..241), "240 rows");
    refused(table.read_into(0..1, &mut [0.0]), "give 7");
    refused(table.cell(0, 8), "8 columns");
    refused(selector(&table, 5, more.max_per(&[("late", 0)])), "max_per is 0");
    refused(selector(&table, 5, more.group_column("nope")), "no column 'nope'");
    Ok(())
}

#[test]
fn the_manuals_sample_works() -> Result<()> {
    let (delays, late) =
        (Vec::from_iter((0..240).map(|k| f64::from(k % 9))), [true, false].repeat(120));
    let carriers = Vec::from_iter((0..240).map(carrier));

    let table = Table::builder()
        .column("delay", &delays) // borrowed
        .column("carrier", Column::from_iter(&carriers)) // copied, from Option<&str>
        .column("late", Column::from_iter(&late).kind(Kind::CATEGORY))
        .missing_values([-9999])
        .finish()?;
    let options = JobOptions::new(Job::SELECT, &[])?;
    let quotas = SelectionInputs::default().min_per(&[("carrier", 3)]);
    let kept = Selector::new(table.rows()?, None, 30, &options, quotas)?.finish()?.selection()?;

    assert!(kept.rows.contains(&200));
    Ok(())
}
