//! What a logger needs of a collector: cover, runs, windows, integers, names and merging.
#![cfg(feature = "std")]
#![allow(clippy::result_large_err)]

mod expected;

use std::collections::VecDeque;

use evenly::{
    merge, merge_into, merge_size, CollectMethod, Collector, CollectorOptions, Column,
    DecisionFlags, FitOptions, Job, JobOptions, Kind, Labels, Matrix, MergedRow, Model, Number,
    Result, SavedState, StateInfo, Status, Stream, Table, Text,
};
use expected::Expected;

const EXPECTED: Expected = Expected(include_str!("../../../../tests/conformance/stream.txt"));

/// That of tests/conformance/make_collected.py.
fn samples() -> Vec<[i16; 2]> {
    (0..1200).map(|i| [(i * 37 % 101) as i16, 900 * i16::from(i % 170 == 169)]).collect()
}

fn tenth() -> CollectorOptions {
    CollectorOptions::default().rate(0.1)
}

fn chances<T: Number, const N: usize>(stream: Stream, rows: &[[T; N]]) -> Result<Vec<f64>> {
    let decisions = Collector::cover(&stream, &tenth())?.offer_rows(rows.into(), None)?;
    Ok(decisions.iter().map(|decision| decision.probability).collect())
}

fn device(number: i64) -> Result<Vec<u8>> {
    let options = CollectorOptions::default().keep(24).window(4).device(number);
    let mut collector = Collector::cover(&Stream::new(2), &options)?;
    collector.collect(samples()[..].into(), None)?;
    collector.save()
}

#[test]
fn a_logger_stores_the_expected_rows_from_its_lookback() -> Result<()> {
    let (samples, mut log) = (samples(), Vec::new());
    let options = CollectorOptions::default().rate(0.1).before(2).after(1).max_gap(100).seed(7);
    let mut collector = Collector::cover(&Stream::new(2), &options)?;
    let mut recent = VecDeque::new(); // the latest first
    for sample in &samples {
        recent.push_front(*sample);
        recent.truncate(collector.info()?.lookback as usize + 1);
        for kept in collector.collect(Matrix::new(sample, 2)?, None)?.kept {
            log.push((recent[kept.age], kept));
        }
    }
    EXPECTED.check(log.iter().map(|(_, kept)| kept.row as f64), "kept_rows");
    EXPECTED.check(log.iter().map(|(_, kept)| kept.probability), "kept_probabilities");
    assert!(log.iter().all(|(sample, kept)| *sample == samples[kept.row as usize]));

    let all = Collector::cover(&Stream::new(2), &options)?.collect(samples[..].into(), None)?;
    let counts = all.decisions.iter().map(|d| usize::from(d.keep()) + d.earlier());
    assert_eq!(counts.sum::<usize>(), log.len());
    assert!(all.decisions.iter().any(|d| d.flags.contains(DecisionFlags::FORCED)));
    Ok(())
}

#[test]
fn a_reservoir_of_windows_gives_each_row_its_slot() -> Result<()> {
    let options = CollectorOptions::default().keep(24).window(4);
    let (mut collector, mut slots) = (Collector::cover(&Stream::new(2), &options)?, [-1; 24]);
    for batch in samples().chunks(3) {
        let collected = collector.collect(batch.into(), None)?;
        let own = collected.decisions.iter().find_map(|decision| decision.slot());
        assert_eq!(own, collected.kept.last().and_then(|kept| kept.slot));
        collected.kept.iter().for_each(|kept| slots[kept.slot.unwrap()] = kept.row);
    }
    assert!(collector.read()?.iter().map(|&(row, _)| row).eq(slots));
    Ok(())
}

#[test]
fn devices_merge_to_the_expected_rows() -> Result<()> {
    let states = [device(0)?, device(1)?];
    let merged = merge(&states, 32, 7)?;
    EXPECTED.check(merged.iter().map(|row| row.state as f64), "merged_states");
    EXPECTED.check(merged.iter().map(|row| row.slot as f64), "merged_slots");
    EXPECTED.check(merged.iter().map(|row| row.row as f64), "merged_rows");
    EXPECTED.check(merged.iter().map(|row| row.probability), "merged_probabilities");
    assert_eq!(merge(&states, 1 << 30, 0)?.len(), 48);

    let saved = [SavedState::new(&states[0]), SavedState::new(&states[1])];
    let (mut scratch, mut rows) = (vec![0; merge_size(&saved, 32)?], [MergedRow::default(); 32]);
    assert_eq!(merge_into(&saved, 7, &mut scratch, &mut rows)?, 32);
    assert_eq!(rows[..], merged);

    let twice = merge(&[&states[0], &states[0]], 32, 0).unwrap_err();
    assert_eq!((twice.status(), twice.row()), (Status::BAD_DATA, Some(1)));
    Ok(())
}

#[test]
fn integers_gaps_and_times_are_read_as_told() -> Result<()> {
    let (plain, samples) = (Stream::new(2), samples());
    let expected = chances(plain, &Vec::from_iter(samples.iter().map(|s| s.map(f64::from))))?;
    assert_eq!(chances(plain, &samples)?, expected);
    assert_eq!(Matrix::from(&samples[..]).get(169, 1), Some(900.0));

    let timed = Vec::from_iter((0..).zip(&samples).map(|(i, s)| [s[0].into(), s[1].into(), i]));
    let kinds = [Kind::NUMBER, Kind::NUMBER, Kind::TIME];
    assert_eq!(chances::<i32, 3>(Stream::new(3).kinds(&kinds), &timed)?, expected);

    let gap = |value: i16| if value == 37 { f32::NAN } else { value.into() };
    let with_gaps = Vec::from_iter(samples.iter().map(|sample| sample.map(gap)));
    let marked = chances(plain.gap_value(37), &samples)?;
    assert_eq!(marked, chances(plain.kinds(&kinds[..2]), &with_gaps)?);
    assert_eq!(chances(plain, &with_gaps).unwrap_err().row(), Some(1));

    let short = chances(plain.kinds(&kinds), &samples).unwrap_err();
    assert_eq!(short.message(), "kinds has 3 values; give 2");
    Ok(())
}

#[test]
fn a_state_holds_its_names_and_an_attachment() -> Result<()> {
    let (columns, classes) = ([c"volts", c"amps"].map(Text::from), [c"on", c"off"].map(Text::from));
    let stream = Stream::new(2).column_names(&columns).class_names(&classes);
    let bytes = Collector::cover(&stream, &tenth().keep(5))?.save_with(b"kept\0rows")?;
    let info = StateInfo::of(&bytes)?;
    assert_eq!((info.needs_model, info.slots, info.attachment), (false, 5, &b"kept\0rows"[..]));
    assert_eq!(StateInfo::of(&device(0)?)?.attachment, b"");
    assert_eq!(StateInfo::of(&bytes[1..]).unwrap_err().status(), Status::BAD_FILE);

    let loaded = Collector::load_cold(&bytes)?;
    assert_eq!((loaded.column_name(1), loaded.column_name(2)), (Some("amps"), None));
    assert_eq!((loaded.class_number("off"), loaded.class_number("idle")), (Some(1), None));
    assert_eq!(loaded.class_numbers(&Labels::new(["off", "on"]))?, [1, 0]);
    let later = Table::builder().column("amps", &[2.0]).column("volts", &[3.5]).like(&loaded);
    assert_eq!(later.finish()?.read(0..1)?, [3.5, 2.0]);
    Ok(())
}

#[test]
fn a_stream_like_a_table_takes_its_names_and_kinds() -> Result<()> {
    let doors = Column::from_iter([Some("open"), Some("shut"), None, Some("shut")]);
    let table = Table::builder().column("volts", &[3.3, 3.1, f64::NAN, 3.2]).column("door", doors);
    let table = table.finish()?;
    let mut collector = Collector::cover(&Stream::like(&table)?, &tenth().keep(9))?;
    assert_eq!(collector.collect(table.rows()?, None)?.kept.len(), 4);
    assert_eq!(collector.column_name(1), Some("door"));
    Ok(())
}

#[test]
fn a_struct_of_options_keeps_rare_and_options_by_name_choose_cover() -> Result<()> {
    let method = |options: &CollectorOptions| -> Result<CollectMethod> {
        Ok(Collector::cold(2, options, &FitOptions::default())?.info()?.method)
    };
    assert_eq!(method(&tenth())?, CollectMethod::RARE);
    assert_eq!(method(&tenth().method(CollectMethod::COVER))?, CollectMethod::COVER);
    assert_eq!(method(&JobOptions::new(Job::COLLECT, &[])?.collector)?, CollectMethod::COVER);
    let model = Model::load(include_bytes!("../../../../tests/conformance/model.evenly"))?;
    assert_eq!(JobOptions::for_collecting(&model, &[])?.collector.method, CollectMethod::RARE);
    Ok(())
}
