//! The weighing of tests/conformance/make_weighing.py.
#![cfg(feature = "std")]
#![allow(clippy::result_large_err)]

mod expected;

use evenly::{
    Criterion, Finding, FitOptions, Job, JobOptions, Labels, Matrix, Outcomes, Reducer, Result,
    Status, Tune, TuneData, TuneOptions, Weighing, Weighting,
};
use expected::Expected;

const TABLE: &str = include_str!("../../../../tests/conformance/shortcut.csv");
const EXPECTED: Expected = Expected(include_str!("../../../../tests/conformance/weighing.txt"));

fn column(number: usize) -> Vec<f64> {
    let cell = |line: &str| line.split(',').nth(number).unwrap().parse().unwrap();
    TABLE.lines().skip(1).map(cell).collect()
}

fn features() -> Vec<[f64; 4]> {
    let columns = [0, 1, 2, 3].map(column);
    (0..480).map(|row| [0, 1, 2, 3].map(|j| columns[j][row])).collect()
}

#[test]
fn the_planted_groups_are_found_and_evened_out() -> Result<()> {
    let (values, labels) = (features(), Labels::new(column(4)));
    let rows = Matrix::from(&values[..]);

    let options = JobOptions::new(Job::WEIGH, &[("method", "shortcut")])?;
    let job = Weighing::new(rows, Some(&labels), &options)?.finish()?;
    let (weights, found) = (job.weights()?.weights, job.shortcut()?);
    println!("{} {:?}", found.summary.message(), found.suspects);

    assert_eq!(found.summary.finding, Finding::SHORTCUT);
    assert!(found.summary.message().ends_with('.'));
    assert!(job.warnings()?.is_empty() && job.model()?.is_none());
    assert_eq!(evenly::weigh_with(rows, Some(&labels), &options)?.weights, weights);
    EXPECTED.check(weights, "weights");
    EXPECTED.check(found.looks.into_iter().map(f64::from), "looks");
    EXPECTED.check(found.groups.into_iter().map(f64::from), "groups");
    Ok(())
}

#[test]
fn wrong_labels_are_suspects_and_no_shortcut() -> Result<()> {
    let mut values = features();
    for (row, look) in EXPECTED.values("looks").into_iter().enumerate() {
        values[row][0] += 8.0 * ((row % 2) as f64 - look);
    }
    let labels = Labels::new((0..480).map(|row| (row % 2 == 1) != (row % 15 == 0)));
    let options = JobOptions::new(Job::WEIGH, &[("method", "shortcut")])?;
    let job = Weighing::new(values[..].into(), Some(&labels), &options)?.finish()?;
    let found = job.shortcut()?;
    assert_eq!(job.warnings()?, [found.summary.message()]);
    assert!(found.suspects.len() > 16);
    assert!(found.suspects.iter().all(|one| one.row % 15 == 0 && one.look == one.row as i32 % 2));

    let error = evenly::weigh_with(values[..].into(), Some(&Labels::new([1; 480])), &options);
    assert!(error.unwrap_err().to_string().contains("two classes"));
    Ok(())
}

#[test]
fn rare_targets_weigh_more_and_later_ones_alike() -> Result<()> {
    let (mut targets, setting) = (column(5), |name| EXPECTED.values(name)[0]);
    assert!(Labels::new(&targets).are_targets()? && !Labels::new(column(4)).are_targets()?);
    let options = JobOptions::for_regression(&[("ess", &setting("ess").to_string())])?;
    let job = Weighing::of_targets(&targets, &options)?.finish()?;
    let weighed = job.weights()?;
    assert!((weighed.summary.ess_fraction - setting("ess")).abs() < 0.01);
    assert!(weighed.weights[setting("rare_row") as usize] > 1.0);
    assert!(weighed.weights[setting("usual_row") as usize] < 1.0);
    let later = job.model()?.unwrap().weigh(Matrix::new(&targets[5..6], 1)?, None)?;
    assert!((later.weights[0] / weighed.weights[5] - 1.0).abs() < 1e-4);
    assert_eq!(job.shortcut().unwrap_err().status(), Status::UNSUPPORTED);

    targets[9] = f64::NAN;
    assert_eq!(evenly::weigh_targets(&targets).unwrap_err().row(), Some(9));
    Ok(())
}

#[test]
#[cfg(feature = "blas")]
fn tuning_tries_the_shortcut_and_infers_groups() -> Result<()> {
    let (values, labels) = (features(), Labels::new(column(4)));
    let (rows, outcomes) = (Matrix::from(&values[..]), Outcomes::Labels(&labels, &labels));
    let data = TuneData { rows, validation_rows: rows, outcomes, validation_groups: None };
    let small = FitOptions::default().reducer(Reducer::NONE).layers(1).hidden(8).max_epochs(2);
    for (infer, criterion) in [(0, Criterion::BALANCED), (1, Criterion::WORST_GROUP)] {
        let options = TuneOptions::default().one_scaling(1).infer_groups(infer);
        let tune = Tune::new(data, &small, &options)?.finish()?;
        let summary = tune.summary()?;
        assert_eq!((summary.shortcut_found, summary.groups_inferred), (1, infer));
        assert_eq!(summary.criterion, criterion);
        assert_eq!(tune.candidates()?[2].weighting, Weighting::SHORTCUT);
    }
    Ok(())
}
