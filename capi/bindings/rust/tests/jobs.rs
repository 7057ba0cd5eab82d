//! The whole jobs of tests/conformance/make_jobs.py.
#![cfg(feature = "std")]
#![allow(clippy::result_large_err)]

mod expected;

use evenly::{
    Fit, Job, JobOptions, LabelRule, Labels, Matrix, Model, SelectionInputs, Selector, Status,
};
use expected::Expected;

const MODEL: &[u8] = include_bytes!("../../../../tests/conformance/table.evenly");
const TABLE: &str = include_str!("../../../../tests/conformance/table.csv");
const JOBS: Expected = Expected(include_str!("../../../../tests/conformance/jobs.txt"));
const SETTINGS: [(&str, &str); 2] = [("kernels", "scalar"), ("seed", "5")];

fn column(number: usize) -> impl Iterator<Item = &'static str> {
    TABLE.lines().skip(1).map(move |line| line.split(',').nth(number).unwrap().trim_matches('"'))
}

fn rows(order: [usize; 3]) -> Vec<[f64; 3]> {
    let columns = order.map(|j| Vec::from_iter(column(j).map(|cell| cell.parse().unwrap())));
    (0..280).map(|i| [columns[0][i], columns[1][i], columns[2][i]]).collect()
}

#[test]
fn text_and_booleans_are_classes_and_nan_is_none() {
    JOBS.check(Labels::new(column(4)).class_numbers().iter().map(|&k| k.into()), "class_numbers");
    let weigh = |count, labels| {
        evenly::weigh_by_density(&vec![0.0; count], Some(&labels), &Default::default())
    };
    JOBS.check(
        weigh(280, Labels::new(column(3).map(|flag| flag == "True"))).unwrap().weights,
        "boolean_weights",
    );
    let error = weigh(3, Labels::new([1.0, 2.0, f64::NAN].iter())).unwrap_err();
    assert_eq!((error.status(), error.row()), (Status::BAD_DATA, Some(2)));
}

#[test]
fn weights_are_out_of_fold() {
    let mut job = JobOptions::new(Job::FIT, &SETTINGS).unwrap();
    job.fit = job.fit.layers(1).hidden(8).max_epochs(3).folds(3);
    let weighed =
        evenly::weigh_with(rows([0, 1, 2])[..].into(), Some(&Labels::new(column(4))), &job);
    JOBS.check(weighed.unwrap().weights, "fold_weights");
    assert!(evenly::options_of(Job::FIT).unwrap().iter().any(|option| option.name == "folds"));
}

#[test]
fn columns_are_matched_in_any_order() {
    let model = Model::load(MODEL).unwrap();
    let values = model.arrange(rows([2, 0, 1])[..].into(), &["z", "x", "y"]).unwrap();
    let scores = model.score(Matrix::new(&values, 3).unwrap(), Some(&Labels::new(column(4))));
    JOBS.check(scores.unwrap(), "log_density");
}

#[test]
fn recalibration_keeps_the_rule_and_a_class_that_its_rows_lack() {
    let (model, all, first) =
        (Model::load(MODEL).unwrap(), rows([0, 1, 2]), Labels::new(column(4).take(140)));
    let again = |options| {
        let fit = Fit::calibrate(&model, all[..140].into(), Some(&first), options, 1);
        fit.unwrap().finish().unwrap().model().unwrap()
    };
    let options = JobOptions::for_calibrating(&model, &[("tau", "0.5")]).unwrap().weights;
    let weighed = again(Some(&options)).weigh(all[..].into(), Some(&Labels::new(column(4))));
    JOBS.check(weighed.unwrap().weights, "recalibrated_weights");
    assert_eq!(again(None).info().label_rule, LabelRule::RATIO);
}

#[test]
fn selects_as_expected() {
    let (all, job) = (rows([0, 1, 2]), JobOptions::new(Job::SELECT, &SETTINGS).unwrap());
    let covered = evenly::select_with(all[..].into(), Some(&Labels::new(column(4))), 21, &job);
    JOBS.check(covered.unwrap().rows.iter().map(|&row| row as f64), "covered");
    let by_sample =
        JobOptions::new(Job::SELECT, &[SETTINGS[0], SETTINGS[1], ("method", "sample")]).unwrap();
    let sampled = evenly::select_with(all[..].into(), None, 21, &by_sample).unwrap();
    JOBS.check(sampled.rows.iter().map(|&row| row as f64), "sampled");

    let more = SelectionInputs::default().have(all[..270].into(), None);
    let rest = Selector::new(all[..].into(), None, 10, &job, more).unwrap().finish().unwrap();
    assert_eq!(rest.selection().unwrap().rows, Vec::from_iter(270..280));
    assert_eq!(rest.explain(1).unwrap().stands_for, [1.0; 10]);
    assert!(rest.gaps(2).unwrap().0[1] < 0.01 && rest.warnings().unwrap().is_empty());
}
