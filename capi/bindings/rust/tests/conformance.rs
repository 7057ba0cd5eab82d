//! The saved model gives the results that every language expects.
#![cfg(feature = "std")]

mod expected;

use evenly::{
    risk, Collector, CollectorOptions, Kernels, Labels, Matrix, Model, Parallel, Pool, Precision,
    Status,
};
use expected::Expected;

const MODEL: &[u8] = include_bytes!("../../../../tests/conformance/model.evenly");
const ROWS: &str = include_str!("../../../../tests/conformance/rows.csv");
const EXPECTED: Expected = Expected(include_str!("../../../../tests/conformance/expected.txt"));

fn setting(name: &str) -> f64 {
    EXPECTED.values(name)[0]
}

fn saved() -> (Model<'static>, Vec<f32>, Labels) {
    let values = ROWS.trim().split([',', '\n']).map(|value| value.parse().unwrap());
    (Model::load(MODEL).unwrap(), values.collect(), Labels::new(EXPECTED.values("labels")))
}

fn matrix(values: &[f32]) -> Matrix<'_> {
    Matrix::new(values, setting("columns") as usize).unwrap()
}

#[test]
fn scores_weighs_and_selects_as_expected() {
    let (model, values, labels) = saved();
    let (model, rows, labels) = (model.with_threads(2).unwrap(), matrix(&values), Some(&labels));
    EXPECTED.check(model.transform(rows).unwrap(), "coordinates");
    EXPECTED.check(model.score(rows, labels).unwrap(), "log_density");
    EXPECTED.check(model.score(rows, None).unwrap(), "log_density_without_labels");
    EXPECTED.check(model.weigh(rows, labels).unwrap().weights, "weights");
    let kept = model.select(rows, labels, setting("keep") as usize, setting("seed") as u64);
    EXPECTED.check(kept.unwrap().rows.iter().map(|&row| row as f64), "selected");
    assert_eq!(model.save().unwrap(), MODEL);
}

#[test]
fn collects_as_expected_row_by_row_and_over_a_restart() {
    let (model, values, labels) = saved();
    let classes = model.class_numbers(&labels).unwrap();
    let options = CollectorOptions::default().seed(setting("seed") as u64);

    let mut gate = Collector::new(&model, &options.rate(setting("rate"))).unwrap();
    let rows = values.chunks(setting("columns") as usize).zip(&classes);
    let decisions = Vec::from_iter(rows.map(|(row, &class)| gate.offer(row, Some(class)).unwrap()));
    EXPECTED.check(decisions.iter().map(|d| u8::from(d.keep()).into()), "rate_keeps");
    EXPECTED.check(decisions.iter().map(|d| d.probability), "rate_probabilities");

    let mut reservoir = Collector::new(&model, &options.keep(setting("keep") as i64)).unwrap();
    let decisions = reservoir.offer_rows(matrix(&values), Some(&classes)).unwrap();
    assert_eq!(decisions[0].slot(), Some(0));
    let held = Collector::load(&model, &reservoir.save().unwrap()).unwrap().read().unwrap();
    EXPECTED.check(held.iter().map(|&(row, _)| row as f64), "reservoir_rows");
}

#[test]
fn bounds_the_risk_as_expected() {
    EXPECTED.check([risk::dd_risk(setting("risk"), setting("gamma")).unwrap().dd_risk], "dd_risk");
}

#[test]
fn labels_meet_their_classes_by_name() {
    let (model, _, labels) = saved();
    assert_eq!(labels.names().unwrap(), ["2", "10", "33"]);
    assert_eq!(Labels::new(["b", "10", "2"]).names().unwrap(), ["10", "2", "b"]);
    assert_eq!(model.class_numbers(&Labels::new(["33", "10"])).unwrap(), [2, 1]);
    assert_eq!(model.class_number("33"), Some(2));
    let error = model.class_numbers(&Labels::new([2, 0])).unwrap_err();
    assert_eq!((error.status(), error.row()), (Status::UNKNOWN_LABEL, Some(1)));
}

#[test]
fn a_table_stored_by_columns_scores_the_same() {
    let (model, values, _) = saved();
    let (rows, columns) = (matrix(&values).rows(), matrix(&values).columns());
    let entry = |i| f64::from(values[i % rows * columns + i / rows]);
    let by_columns = Vec::from_iter((0..values.len()).map(entry));
    let view = Matrix::strided(&by_columns, [rows, columns], [1, rows]).unwrap();
    EXPECTED.check(model.score(view, None).unwrap(), "log_density_without_labels");
}

#[test]
fn saves_and_loads_the_16_bit_model_that_every_language_does() {
    let expected = include_bytes!("../../../../tests/abi/models/v2-float16.evenly");
    assert_eq!(saved().0.save_as(Precision::FLOAT16).unwrap(), expected);
    let size = Model::load_as_size(MODEL, Kernels::AUTO, Precision::FLOAT16).unwrap();
    let mut memory = vec![0; size];
    let halved = Model::load_as_in(MODEL, Kernels::AUTO, Precision::FLOAT16, &mut memory).unwrap();
    assert_eq!(halved.info().precision, Precision::FLOAT16);
    assert_eq!(halved.save().unwrap(), expected);
}

#[test]
fn callers_buffers_and_threads_serve_and_a_short_buffer_says_how_much() {
    let size = Model::load_size(MODEL, Kernels::SCALAR).unwrap();
    let mut memory = vec![0; size];
    let error = Model::load_in(MODEL, Kernels::SCALAR, &mut memory[..16]).unwrap_err();
    assert_eq!(error.needed_bytes(), Some(size as u64));

    let model = Model::load_in(MODEL, Kernels::SCALAR, &mut memory).unwrap();
    let backwards = |count, task: &(dyn Fn(usize) + Sync)| (0..count).rev().for_each(task);
    let pool = Pool::new(3).unwrap();
    // SAFETY: it runs each task once.
    let own = unsafe { Parallel::from_fn(3, &backwards) };
    let (values, mut scratch) = (saved().1, vec![0; model.scratch_size(3).unwrap()]);
    for parallel in [Parallel::NONE, pool.parallel(), own] {
        let mut out = vec![0.0; matrix(&values).rows()];
        model.score_into(matrix(&values), None, parallel, &mut scratch, &mut out).unwrap();
        EXPECTED.check(out, "log_density_without_labels");
    }
}
