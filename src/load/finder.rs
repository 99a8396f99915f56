//! Questions about a binding's library that load nothing.

use super::{Entry, in_process, in_use, residents, system, this_machine};
use crate::catalogue::Binding;
use crate::search::{Goal, Place, header_version};
use std::path::{Path, PathBuf};
use std::{fmt, fs};

/// From a library's file up to its installation's root, at the most: `lib/x86_64-linux-gnu`.
const ROOT_DEPTH: usize = 3;

/// Tells where a binding's library and headers are, without loading the library. It is for a crate
/// that chooses between runtimes, or that compiles kernels. Each `Api` has one as `Api::FINDER`.
///
/// ```
/// # #[cfg(feature = "cuda-13")] {
/// let cuda = gpu_infer_sys::cuda::v13::Api::FINDER;
/// println!("{}: {:?}, with headers in {:?}", cuda.title(), cuda.first_file(), cuda.include_folders(&[]));
/// # }
/// ```
#[derive(Clone, Copy)]
pub struct Finder(pub(crate) &'static Binding);

impl Finder {
    /// The library, such as `CUDA runtime 13`.
    pub fn title(self) -> &'static str {
        self.entry().title
    }

    /// The variable that names its include folders.
    pub fn include_variable(self) -> &'static str {
        self.0.headers.variable
    }

    /// The first file in the search that has the library's versioned name. It may be unusable.
    pub fn first_file(self) -> Option<PathBuf> {
        let (search, entry) = (this_machine(None), self.entry());
        let name = entry.files[0].versioned(search.windows);
        let within = |folders: Vec<PathBuf>| {
            folders.iter().map(|folder| folder.join(name)).find(|file| file.exists())
        };
        if let Some(named) = search.get(entry.variable).map(PathBuf::from) {
            let folders = search.override_folders(&named, &entry.places, Goal::Load);
            return within(folders).or(Some(named));
        }
        let mut found = None;
        search.find(&entry.places, Goal::Load, &mut |place| {
            found = match place {
                Place::Process => None,
                Place::SystemLoader => system::loader_files(name).into_iter().next(),
                Place::Folders { folders, .. } => within(folders),
            };
            found.is_some()
        });
        found
    }

    /// If the process holds the library, its place among all that the process has loaded. The
    /// library that came first has the lower number.
    ///
    /// # Safety
    ///
    /// As for `Api::from_process`: a copy whose name has no major is asked for its version.
    pub unsafe fn place_in_process(self) -> Option<usize> {
        // SAFETY: passed on to the caller.
        let library = unsafe { in_process(self.entry()) }.ok()?;
        let mut copies = residents(self.entry().marker).into_iter();
        copies.find(|copy| copy.path == library.path).map(|copy| copy.rank)
    }

    /// Makes this the runtime whose major later searches fit, as those for a compiler do. The first
    /// call in a program counts.
    pub fn set_as_runtime_in_use(self) {
        in_use::settle_on(self.entry());
    }

    /// The folders with the library's headers, of a version that the binding accepts. They come from
    /// its `_INCLUDE` variable, from the installation of one of `files`, or else from the search.
    pub fn include_folders(self, files: &[&Path]) -> Vec<PathBuf> {
        let (search, places) = (this_machine(None), &self.entry().places);
        let mut found = None;
        let mut visit = |folders: Vec<PathBuf>| {
            let main = folders.iter().find(|folder| self.has_headers_in(folder));
            found = main.map(|main| with_the_rest(main, &folders));
            found.is_some()
        };
        let below = |root: &Path| search.override_folders(root, places, Goal::Headers);

        let named = search.absolute_paths(self.include_variable());
        let real = |file: &Path| file.canonicalize().unwrap_or_default();
        let files: Vec<PathBuf> =
            files.iter().flat_map(|&file| [file.into(), real(file)]).collect();
        let mut roots = files.iter().flat_map(|file| file.ancestors().skip(1).take(ROOT_DEPTH));
        let is_found = visit(named.iter().flat_map(|root| below(root)).collect())
            || roots.any(|root| visit(below(root)));
        if !is_found {
            search.find(places, Goal::Headers, &mut |place| match place {
                Place::Folders { folders, .. } => visit(folders),
                _ => false,
            });
        }
        found.unwrap_or_default()
    }

    fn has_headers_in(self, folder: &Path) -> bool {
        let (file, macros) = &self.0.headers.version;
        let text = fs::read(folder.join(file)).unwrap_or_default();
        let version = header_version(&String::from_utf8_lossy(&text), macros);
        version.is_ok_and(|version| self.entry().supports(version))
    }

    fn entry(self) -> Entry {
        &self.0.library
    }
}

impl fmt::Debug for Finder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Finder").field(&self.title()).finish()
    }
}

/// CUDA 12's wheels split the headers, and CUDA 13 has its C++ library in a folder of its own.
fn with_the_rest(main: &Path, others: &[PathBuf]) -> Vec<PathBuf> {
    let wheels = ["cuda_nvcc", "cuda_cccl"]
        .map(|wheel| main.ancestors().nth(2).map(|all| all.join(wheel).join("include")));
    let beside = wheels.into_iter().flatten().filter(|_| main.ends_with("cuda_runtime/include"));
    let compilers = others.iter().filter(|folder| folder.join("crt").is_dir()).take(1).cloned();
    let mut folders = Vec::new();
    for folder in [main.to_owned(), main.join("cccl")].into_iter().chain(beside).chain(compilers) {
        if folder.is_dir() && !folders.contains(&folder) {
            folders.push(folder);
        }
    }
    folders
}
