//! Expected results: on each line, a name and then values.

pub struct Expected(pub &'static str);

impl Expected {
    pub fn values(&self, name: &str) -> Vec<f64> {
        let line = self.0.lines().find(|line| line.split(' ').next() == Some(name)).unwrap();
        line.split(' ').skip(1).map(|value| value.parse().unwrap()).collect()
    }

    #[track_caller]
    pub fn check(&self, got: impl IntoIterator<Item = f64>, name: &str) {
        let (got, expected) = (Vec::from_iter(got), self.values(name));
        let tolerance = self.values("tolerance")[0];
        assert_eq!(got.len(), expected.len(), "{name}");
        for (got, value) in got.into_iter().zip(expected) {
            assert!((got - value).abs() <= tolerance * value.abs().max(1.0), "{name}");
        }
    }
}
