//! weigh DATA.csv MODEL: prints a weight for each row, and saves the model.
//! The file has a header, and its last column is a label.
use evenly::{Fit, FitOptions, Labels, Matrix, WeightOptions};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, data, model] = &Vec::from_iter(std::env::args())[..] else {
        return Err("usage: weigh DATA.csv MODEL".into());
    };
    let text = std::fs::read_to_string(data)?;
    let lines = text.lines().skip(1).filter_map(|l| l.rsplit_once(','));
    let (numbers, labels): (Vec<_>, Vec<_>) = lines.unzip();
    let fields = numbers.iter().flat_map(|row| row.split(','));
    let values: Vec<f32> = fields.map(str::parse).collect::<Result<_, _>>()?;

    let rows = Matrix::new(&values, values.len() / labels.len().max(1))?;
    let labels = Labels::new(labels);
    let (fitting, weighing) = (FitOptions::default().threads(2), WeightOptions::default());
    let fit = Fit::new(rows, Some(&labels), &fitting, &weighing)?.finish()?;
    for weight in fit.weights()?.weights {
        println!("{weight}");
    }
    Ok(std::fs::write(model, fit.model()?.save()?)?)
}
