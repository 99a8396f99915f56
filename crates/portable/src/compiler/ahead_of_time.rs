//! Images by their architecture's name: building one for any vendor, and picking one for a device.

use super::{CompileError, Compiler, Library, Outcome, Status, pointers};
use crate::{Api, Error, Runtime};
use gpu_infer_sys::LoadError;
use std::ffi::{CString, c_int};
use std::ptr::{null, null_mut};

impl Compiler {
    /// The compiler for an architecture such as `sm_90`, `compute_80` or `gfx942`. It needs neither a
    /// device nor a runtime, so a build machine can make the images for both vendors.
    ///
    /// # Safety
    ///
    /// As for [`Api::load`], for the compiler's name.
    pub unsafe fn for_architecture(architecture: &str) -> Result<Self, LoadError> {
        let [newest, older] = match plain(architecture).starts_with("gfx") {
            true => [Runtime::Hip7, Runtime::Hip6],
            false => [Runtime::Cuda13, Runtime::Cuda12],
        };
        // SAFETY: passed on to the caller.
        let library = unsafe { Library::load(newest) }?;
        let runtime = if library.version().major == older.major() { older } else { newest };
        let include_folders = runtime.finder().include_folders(&[library.path()]);
        Ok(Self { library, runtime, include_folders, refusals: Default::default() })
    }

    /// Compiles a source into an image for `cudaLibraryLoadData`, with [`Compiler::options`] and any
    /// others. For `compute_…` the image is PTX, which later cards compile as they load it.
    pub fn compile(&self, source: &str, architecture: &str, options: &[&str]) -> Outcome<Vec<u8>> {
        let for_c = |text: &str| {
            let invalid =
                CompileError::ours("compile", self.runtime, Status::NVRTC_ERROR_INVALID_INPUT);
            CString::new(text).map_err(|error| invalid.because(error.to_string()))
        };
        let (source, architecture) =
            (for_c(source.trim_start_matches('\u{feff}'))?, plain(architecture));
        let mut all = self.options(&architecture);
        all.extend(options.iter().map(|option| for_c(option)).collect::<Outcome<Vec<_>>>()?);
        let (size_of, copy): (unsafe fn(_, _, _) -> _, unsafe fn(_, _, _) -> _) =
            match architecture.starts_with("compute_") {
                true => (Self::nvrtcGetPTXSize, Self::nvrtcGetPTX),
                false => (Self::nvrtcGetCUBINSize, Self::nvrtcGetCUBIN),
            };
        let (mut program, mut size) = (null_mut(), 0);
        // SAFETY: the strings outlive the calls, and the image has the size that the compiler gave.
        unsafe {
            self.nvrtcCreateProgram(&mut program, source.as_ptr(), null(), 0, null(), null())?;
            let image = self
                .nvrtcCompileProgram(program, all.len() as c_int, pointers(&all).as_ptr())
                .and_then(|()| {
                    size_of(self, program, &raw mut size)?;
                    let mut image = vec![0_u8; size];
                    copy(self, program, image.as_mut_ptr().cast()).map(|()| image)
                });
            self.nvrtcDestroyProgram(&mut program).and(image)
        }
    }
}

impl Api {
    /// Of the architectures that you have images for, the place of the best one that runs on a device.
    /// Machine code comes before PTX, and a nearer architecture before an older one.
    pub fn pick_architecture(
        &self,
        device: c_int,
        built: &[impl AsRef<str>],
    ) -> Result<Option<usize>, Error> {
        Ok(best(&self.architecture(device)?, built))
    }
}

fn plain(architecture: &str) -> String {
    architecture.trim().to_ascii_lowercase()
}

fn best(device: &str, built: &[impl AsRef<str>]) -> Option<usize> {
    let fits = built
        .iter()
        .enumerate()
        .filter_map(|(place, name)| Some((fit(&plain(name.as_ref()), device)?, place)));
    fits.max().map(|(_, place)| place)
}

/// `None` if the image does not run on the device, and else more for a better one.
fn fit(image: &str, device: &str) -> Option<(bool, u32, usize)> {
    let Some(own) = device.strip_prefix("sm_") else {
        // A processor, and then features such as `xnack-`. An image that omits one runs either way.
        let runs = image.split(':').all(|part| device.split(':').any(|own| own == part));
        return (runs && image.starts_with("gfx")).then_some((true, 0, image.len()));
    };
    let (kind, name) =
        image.split_once('_').filter(|(kind, _)| ["sm", "compute"].contains(kind))?;
    let digits = name.trim_end_matches(['a', 'f']);
    let (number, own): (u32, u32) = (digits.parse().ok()?, own.parse().ok()?);
    let runs = match &name[digits.len()..] {
        "a" => number == own,
        "" if kind == "compute" => number <= own,
        _ => number <= own && number / 10 == own / 10,
    };
    runs.then_some((kind == "sm", number, name.len()))
}

#[test]
fn the_best_image_that_runs_is_picked() {
    let built = [
        "compute_80",
        "sm_80",
        "sm_86",
        "sm_90",
        " SM_90a",
        "sm_100f",
        "gfx90a",
        "gfx90a:xnack+",
        "gfx942",
    ];
    let picked = |device| best(device, &built).map(|place| built[place]);
    assert_eq!(
        ["sm_75", "sm_89", "sm_90", "sm_103", "sm_120"].map(picked),
        [None, Some("sm_86"), Some(" SM_90a"), Some("sm_100f"), Some("compute_80")]
    );
    assert_eq!(
        ["gfx90a:sramecc+:xnack-", "gfx90a:sramecc+:xnack+", "gfx1100"].map(picked),
        [Some("gfx90a"), Some("gfx90a:xnack+"), None]
    );
}
