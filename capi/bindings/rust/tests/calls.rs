//! Each argument reaches the right place, and wrong ones are errors.
#![cfg(feature = "std")]

use evenly::risk::{self, Domain, Inputs, Notes};
use evenly::*;

/// One layer whose network is all zeros: the standard normal in two dimensions.
const NORMAL: FlowArrays = FlowArrays {
    columns: 2,
    classes: 0,
    layers: 1,
    widths: &[3],
    order: &[0, 1],
    parameters: &[0.0; 25],
    column_names: &["x", "y"],
    class_names: &[],
};

fn normal() -> Model<'static> {
    Model::import(&NORMAL).unwrap()
}

fn cloud() -> (Vec<f64>, Labels) {
    let values = normal().sample(600, None, 0).unwrap();
    let labels = Labels::new(values.chunks(2).map(|row| if row[0] > 1.0 { "far" } else { "near" }));
    (values, labels)
}

fn small() -> FitOptions {
    FitOptions::default().layers(1).hidden(8).max_epochs(2)
}

fn matrix(values: &[f64], columns: usize) -> Matrix<'_> {
    Matrix::new(values, columns).unwrap()
}

#[track_caller]
fn assert_near(got: f64, expected: f64) {
    assert!((got - expected).abs() <= 1e-5 * expected.abs().max(1.0), "{got} is not {expected}");
}

#[track_caller]
fn assert_fails<T>(result: Result<T>, status: Status, words: &str) {
    let error = result.err().expect("an error");
    assert!(error.status() == status && error.message().contains(words), "{error:?}");
}

type Outcome = std::result::Result<(), Box<dyn std::error::Error>>;

#[test]
fn an_imported_identity_flow_is_the_standard_normal() -> Outcome {
    let model = normal();
    let flow = model.forward([[1.0, -2.0]][..].into(), None)?;
    assert_near(flow.log_density[0], -2.5 - std::f64::consts::TAU.ln());
    assert_near(flow.gradient[1], 2.0);
    assert_near(model.inverse(matrix(&flow.latent, 2), None)?[1], -2.0);
    assert_eq!(model.column(1)?.name, Some("y"));
    Ok(())
}

#[test]
fn a_calibrated_model_weighs_and_has_estimates() -> Outcome {
    let (values, source) = (cloud().0, normal());
    let rows = matrix(&values, 2);
    let model =
        Fit::calibrate(&source, rows, None, &WeightOptions::default(), 2)?.finish()?.model()?;
    assert_near(model.weigh(rows, None)?.weights.iter().sum(), 600.0);
    assert!(risk::weight_lipschitz(&model, rows, None)?.value > 0.0);
    let half = Domain { lower: &[0.0, -9.0], upper: &[9.0, 9.0] };
    assert!((risk::box_distances(&model, half, 4000, 0, 0)?.outside_mass - 0.5).abs() < 0.05);
    Ok(())
}

#[test]
fn a_fit_with_labels_stores_their_names_and_balances_their_classes() -> Outcome {
    let ((values, labels), options) = (cloud(), small().threads(2).folds(2));
    let (rows, weighing) = (matrix(&values, 2), WeightOptions::default());
    let fit = Fit::with_column_names(rows, &["a", "b"], Some(&labels), &options, &weighing)?;
    assert_fails(fit.weights(), Status::NOT_READY, "");
    let fit = fit.finish()?;
    let model = fit.model()?;
    assert_eq!((model.class(0)?.name, model.column(1)?.name), (Some("far"), Some("b")));
    assert_near(fit.weights()?.class_shares[0], 0.5);
    assert_near(fit.log_density()?[5], model.score(rows, Some(&labels))?[5]);
    assert_ne!(fit.out_of_fold_log_density()?, fit.log_density()?);
    assert_ne!(fit.out_of_fold_weights()?.weights, fit.weights()?.weights);
    let held_out = fit.row_roles()?.iter().filter(|&&role| role == RowRole::HELD_OUT).count();
    assert_eq!(held_out as i64, fit.summary()?.held_out_rows);
    assert_eq!(select(rows, Some(&labels), 50, 0)?.rows.len(), 50);
    Ok(())
}

#[test]
fn a_constant_column_is_named_in_a_warning() -> Outcome {
    let rows = Vec::from_iter(cloud().0.iter().map(|&value| [value, 4.0]));
    let fit = Fit::new(rows[..].into(), None, &small(), &WeightOptions::default())?.finish()?;
    assert!(fit.summary()?.warnings.contains(Warnings::CONSTANT_COLUMNS));
    assert!(fit.warnings()?[0].contains("column 1"));
    assert!(Warnings::ROUTINE.contains(Warnings::CONSTANT_COLUMNS));
    assert!(!Warnings::ROUTINE.contains(Warnings::COLLAPSED));
    assert_eq!(Warnings::CONSTANT_COLUMNS.sentences().count(), 1);
    Ok(())
}

#[test]
#[cfg(feature = "blas")]
fn tuning_tries_no_weights_first_and_gives_weights_of_mean_1() -> Outcome {
    let (values, labels) = cloud();
    let (rows, targets) = (matrix(&values, 2), Vec::from_iter(values.iter().step_by(2).copied()));
    for outcomes in [Outcomes::Labels(&labels, &labels), Outcomes::Targets(&targets, &targets)] {
        let data =
            TuneData { rows, validation_rows: rows, outcomes, validation_groups: Some(&labels) };
        let tune = Tune::new(data, &small(), &TuneOptions::default())?.finish()?;
        assert_eq!(tune.summary()?.criterion, Criterion::WORST_GROUP);
        assert_eq!(tune.candidates()?[0].weighting, Weighting::NONE);
        assert_near(tune.weights()?.iter().sum(), 600.0);
    }
    Ok(())
}

#[test]
fn a_cold_collector_fits_a_model_and_keeps_it_over_a_restart() -> Outcome {
    let mut collector = Collector::cold(2, &CollectorOptions::default(), &small())?;
    collector.offer_rows(matrix(&cloud().0, 2), None)?;
    assert!(collector.info()?.fit_pending());
    while !collector.step(Parallel::NONE)?.is_done() {}
    let restarted = Collector::load_cold(&collector.save()?)?;
    assert_eq!(restarted.info()?.rows, 600);
    assert_eq!(restarted.model()?.save()?, collector.model()?.save()?);
    Ok(())
}

#[test]
fn weights_from_densities_are_their_inverse_and_rows_follow_the_weights() -> Outcome {
    let options = WeightOptions::default().tau(1.0).cap_quantile(1.0);
    assert_near(weigh_by_density(&[0.0, 3f64.ln()], None, &options)?.weights[0], 1.5);
    let weights = [0.0, 2.0, 0.0, 1.0];
    assert_eq!(heaviest(&weights, None, 2)?, [1, 3]);
    assert_eq!(select_by_weight(&weights, 2, 0)?.rows, [1, 3]);
    let sampler = Sampler::new(&weights)?;
    assert_eq!(sampler.draw(20..40, 1)?, sampler.draw(0..40, 1)?[20..]);
    Ok(())
}

#[test]
fn the_bounds_give_their_closed_forms() -> Outcome {
    let exact = risk::dd_risk(0.25, 0.1)?.dd_risk;
    assert_near(
        risk::assess(&[0.0, 1.0], Some(&[3.0, 1.0]), 0.1, &Default::default())?.dd_risk,
        exact,
    );
    assert_near(risk::tangent_bound(0.25, 0.1, exact)?, exact);
    assert_near(risk::risk_budget(exact, 0.1)?, 0.25);
    assert_near(risk::gamma_budget(exact, 0.25)?, 0.1);
    assert_near(risk::shift_bound(0.1, 0.2, Inputs::Known)?.distance_term, 0.2);
    let finetuning = risk::finetuning_bound(0.1, 0.02, Inputs::Estimated)?;
    assert_near(finetuning.value, 0.5);
    assert_eq!(finetuning.kind, Notes::ESTIMATE);
    assert_eq!(risk::validation_bound(0.1, 10, 1.0, 0.0, Inputs::Known)?.cautions, Notes::VACUOUS);
    let terms = risk::Rebalancing {
        weighted_risk: 0.1,
        rows: 100,
        max_weight: 2.0,
        loss_lipschitz: 3.0,
        weight_lipschitz: 5.0,
        wasserstein: 0.01,
        reweighted_distance: 0.2,
        confidence: 0.9,
    };
    assert_near(risk::rebalancing_bound(&terms, Inputs::Known)?.transport_term, 0.11);
    Ok(())
}

#[test]
fn the_estimators_give_their_closed_forms() -> Outcome {
    let (points, shifted) = (matrix(&[0.25, 0.75], 1), matrix(&[3.25, 4.75], 1));
    let unit = Domain { lower: &[0.0], upper: &[1.0] };
    assert_near(risk::wasserstein(points, shifted, 2, 0)?.value, 3.5);
    assert_near(risk::entropy(points, unit, 2)?.entropy, 2f64.ln());
    assert_eq!(risk::adversary(points, &[0.0, 1.0], unit, 2, 1.0)?.1, [false, true]);
    assert!(risk::pareto_k(&[0.0, 1.0])?.value.is_nan());
    let mut movement = risk::Movement::default();
    movement.add(points, shifted, None, None)?;
    assert_near(movement.distance, 5.0);
    assert_eq!(risk::choose_checkpoint(&[0.0, 2.0, 1.0], &[0.9, 0.1, 0.2], 0.5)?, 2);
    Ok(())
}

#[test]
fn gamma_is_estimated_from_a_second_set() -> Outcome {
    let coin = |period| (0..400).map(|i| f64::from(i % period == 0)).collect::<Vec<_>>();
    let (bent, fair, far) = (coin(10), coin(2), [5.0; 50]);
    let (rows, compared) = (matrix(&bent, 1), matrix(&fair, 1));
    let found = risk::estimate_gamma(rows, None, compared, 0)?;
    assert!((found.gamma - (25.0_f64 / 9.0).ln() / 2.0).abs() < 0.04);
    let weights: Vec<_> = bent.iter().map(|heads| 1.0 + 8.0 * heads).collect();
    let job = risk::Comparison::new(rows, Some(&weights), compared, Some(600), 1)?;
    assert_fails(job.estimate(), Status::NOT_READY, "not finished");
    let found = job.finish(2)?.estimate()?;
    assert!(found.gamma < 0.01 && found.compared_rows == 200);
    assert_eq!(risk::estimate_gamma(rows, None, matrix(&far, 1), 0)?.cautions, Notes::NO_GAMMA);
    let short = risk::estimate_gamma(rows, Some(&[1.0]), compared, 0);
    assert_fails(short, Status::BAD_ARGUMENT, "give 400");
    Ok(())
}

#[test]
fn wrong_shapes_and_values_are_errors() {
    let (model, values, bad) = (normal(), [0.0, 1.0, 2.0, f64::NAN], Status::BAD_ARGUMENT);
    assert_fails(Matrix::new(&values, 3), bad, "rows of 3 columns");
    assert_fails(Matrix::new(&values, 0), bad, "rows of 0 columns");
    assert_fails(Matrix::strided(&values, [2, 2], [3, 1]), bad, "overruns 4 values");
    assert_fails(Matrix::strided(&values, [3, 1], [usize::MAX / 2 + 1, 1]), bad, "overruns");
    assert_fails(model.score(matrix(&values, 4), None), bad, "columns");
    assert_fails(model.score(matrix(&values, 2), None), Status::BAD_DATA, "row 1, column 1");
    assert_fails(
        model.score_into(matrix(&values, 2), None, Parallel::NONE, &mut [], &mut [0.0]),
        bad,
        "give 2",
    );
    assert_fails(weigh(matrix(&values, 2), Some(&Labels::new([1]))), bad, "give 2");
    assert_fails(weigh(matrix(&values, 2), Some(&Labels::new(["a", "\0"]))), bad, "NUL");
    assert_fails(Model::import(&FlowArrays { layers: 2, ..NORMAL }), bad, "order has 2 values");
    assert_fails(Model::load(b"not a model"), Status::BAD_FILE, "");
}

#[test]
fn absurd_sizes_are_errors_and_not_aborts() {
    let repeated = Matrix::strided(&[0.0, 1.0], [usize::MAX, 2], [0, 1]).unwrap();
    assert_fails(normal().score(repeated, None), Status::TOO_LARGE, "");
    assert_fails(normal().sample(usize::MAX, None, 0), Status::TOO_LARGE, "cannot allocate");
    assert!(select_by_weight(&[1.0], usize::MAX, 0).is_err());
    assert!(heaviest(&[1.0], None, usize::MAX).is_err());
    assert!(Pool::new(usize::MAX).is_err());
    for class in [-1, i32::MAX] {
        let labels = Labels::from_class_numbers([class]);
        assert!(weigh_by_density(&[0.0], Some(&labels), &WeightOptions::default()).is_err());
    }
}

#[test]
fn handles_cross_threads() {
    fn shareable<T: Send + Sync>() {}
    shareable::<(Model, Fit, Tune, Collector, Sampler, Pool, Matrix, Error, FitOptions, Weighed)>();
    shareable::<(evenly::Weighing, evenly::Shortcut)>();
    shareable::<(Table, TableBuilder, Column, Text, Like, SelectionInputs)>();
    let (model, values) = (normal().with_threads(2).unwrap(), cloud().0);
    let score = || model.score(matrix(&values, 2), None).unwrap();
    std::thread::scope(|scope| assert_eq!(scope.spawn(score).join().unwrap(), score()));
}
