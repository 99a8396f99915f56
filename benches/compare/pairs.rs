//! Paired measurements. A machine's speed drifts, so only neighbouring runs are compared.

pub struct Pairs(Vec<(f64, f64)>);

#[derive(Clone, Copy)]
pub enum Target {
    RatioAtMost(f64),
    RatioAtLeast(f64),
    AddsAtMost(f64),
    /// None: the difference is only reported.
    Adds,
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

impl Pairs {
    /// The two take turns at going first.
    pub fn measure(count: usize, ours: impl Fn() -> f64, theirs: impl Fn() -> f64) -> Self {
        let pair = |index: usize| match index % 2 {
            0 => (ours(), theirs()),
            _ => {
                let theirs = theirs();
                (ours(), theirs)
            }
        };
        Self((0..count).map(pair).collect())
    }

    pub fn report(self, what: &str, beside: &str, target: Target) {
        let of = |figure: fn(f64, f64) -> f64| median(self.0.iter().map(|&(a, b)| figure(a, b)));
        let (ours, theirs) = (of(|a, _| a), of(|_, b| b));
        let ratio = of(|a, b| a / b);
        let added = of(|a, b| a - b);
        let (result, target, is_met) = match target {
            Target::RatioAtMost(most) => {
                (format!("×{ratio:.2}"), format!("≤ ×{most}"), ratio <= most)
            }
            Target::RatioAtLeast(least) => {
                (format!("×{ratio:.2}"), format!("≥ ×{least}"), ratio >= least)
            }
            Target::AddsAtMost(most) => {
                (format!("{added:+.1}"), format!("≤ +{most}"), added <= most)
            }
            Target::Adds => (format!("{added:+.1}"), String::new(), true),
        };
        let verdict = if is_met { "" } else { ", missed" };
        let places = usize::from(ours < 100.0);
        println!(
            "| {what} | {ours:.places$} | {beside}: {theirs:.places$} | {result} | {target}{verdict} |"
        );
    }
}
