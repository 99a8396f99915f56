//! Decides, by `GPU_INFER_SYS_BINDINGS`, whether a binding is generated or bundled.

use super::cargo;
use super::headers::{self, HeaderSet, Trail};
use crate::Result;
use crate::catalogue::Binding;
use crate::search::Search;
use crate::version::Version;

const VARIABLE: &str = "GPU_INFER_SYS_BINDINGS";

#[derive(PartialEq)]
enum Mode {
    Auto,
    Headers,
    Bundled,
    /// As `Bundled`, but dependants are still told where the installed headers are.
    BundledByFeature,
}

#[derive(Default)]
pub struct Choice {
    /// The installed headers, whether or not the binding was made from them.
    pub headers: Option<HeaderSet>,
    /// If the binding was generated, the enums that have more variants than `convert` knows.
    pub generated: Option<Vec<&'static str>>,
}

impl Choice {
    pub fn generated_from(&self) -> Option<Version> {
        self.generated.as_ref().and(self.headers.as_ref()).map(|set| set.version)
    }

    pub fn grown(&self) -> &[&'static str] {
        self.generated.as_deref().unwrap_or(&[])
    }
}

pub struct Chooser<'a> {
    mode: Mode,
    enabled: &'a [&'a Binding],
    search: &'a Search<'a>,
    /// Each reason to pass over installed headers, with the bindings that it concerns.
    fall_backs: Vec<(String, Vec<&'static str>)>,
}

impl<'a> Chooser<'a> {
    pub fn new(enabled: &'a [&'a Binding], search: &'a Search<'a>) -> Result<Self> {
        let value = search.get(VARIABLE).unwrap_or_default();
        let mode = match value.to_string_lossy().trim().to_ascii_lowercase().as_str() {
            _ if cargo::on_docs_rs() => Mode::Bundled,
            "" if cargo::has_feature("BUNDLED") => Mode::BundledByFeature,
            "" | "auto" => Mode::Auto,
            "headers" => Mode::Headers,
            "bundled" => Mode::Bundled,
            _ => {
                return Err(format!(
                    "{VARIABLE} is {value:?}. Set it to auto, headers or bundled."
                ));
            }
        };
        Ok(Self { mode, enabled, search, fall_backs: Vec::new() })
    }

    pub fn choose(&mut self, binding: &Binding) -> Result<Choice> {
        if self.mode == Mode::Bundled {
            return Ok(Choice::default());
        }
        let mut trail = Trail::default();
        let headers = headers::find(binding, self.search, &mut trail)?;
        if self.mode == Mode::BundledByFeature {
            return Ok(Choice { headers, generated: None });
        }
        let Some(set) = headers else {
            if self.mode == Mode::Headers {
                return Err(not_found(binding, &trail));
            }
            self.note_rejection(binding, trail);
            return Ok(Choice::default());
        };

        let is_named = self.search.get(binding.headers.variable).is_some();
        let has_bindgen = cfg!(feature = "bindgen");
        let generated = match generate(binding, &set) {
            Ok(grown) => Some(grown),
            Err(reason) if self.mode == Mode::Headers || (is_named && has_bindgen) => {
                let title = binding.library.title;
                return Err(format!(
                    "cannot generate the binding for {title}: {reason}\n\
                     To build without headers, set {VARIABLE}=bundled."
                ));
            }
            Err(reason) => {
                // Leaving the feature off is a choice, and needs no warning by itself.
                if has_bindgen || is_named {
                    self.fall_back(binding, reason);
                }
                None
            }
        };
        Ok(Choice { headers: Some(set), generated })
    }

    /// Headers that another enabled major takes are no cause for a warning.
    fn note_rejection(&mut self, binding: &Binding, trail: Trail) {
        let majors = || self.enabled.iter().filter(|other| other.vendor == binding.vendor);
        let unclaimed = trail.rejections.into_iter().find(|rejection| {
            !rejection.version.is_some_and(|version| majors().any(|b| b.library.supports(version)))
        });
        if let Some(rejection) = unclaimed {
            self.fall_back(binding, rejection.reason);
        }
    }

    fn fall_back(&mut self, binding: &Binding, reason: String) {
        let title = binding.library.title;
        match self.fall_backs.iter_mut().find(|(known, _)| *known == reason) {
            Some((_, titles)) => titles.push(title),
            None => self.fall_backs.push((reason, vec![title])),
        }
    }

    pub fn warn(self) {
        for (reason, titles) in self.fall_backs {
            cargo::warning(&format!(
                "using the bundled binding for {}: {reason}. {VARIABLE}=bundled silences this.",
                titles.join(" and ")
            ));
        }
    }
}

fn not_found(binding: &Binding, trail: &Trail) -> String {
    let mut message = format!(
        "{VARIABLE}=headers, but no headers of {} were found. Looked for {} in:",
        binding.library.title, binding.headers.files[0]
    );
    for line in trail.looked_in.iter().chain(trail.rejections.iter().map(|r| &r.reason)) {
        message += &format!("\n  {line}");
    }
    let variable = binding.headers.variable;
    message + &format!("\nSet {variable} to their folders, or turn this binding's feature off.")
}

#[cfg(feature = "bindgen")]
use super::generate::generate;

#[cfg(not(feature = "bindgen"))]
fn generate(_: &Binding, _: &HeaderSet) -> Result<Vec<&'static str>> {
    Err("reading headers needs the `bindgen` feature of gpu-infer-sys, which is off".to_owned())
}
