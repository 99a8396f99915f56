//! The part of an entry that says how to find, link and load a library.

use super::{Names, Version};

pub struct Library {
    pub title: &'static str,
    /// The variable that overrides the search.
    pub variable: &'static str,
    /// The oldest major and minor that it accepts.
    pub oldest: (u32, u32),
    pub newest_major: u32,
    /// Its names in each major that it accepts, newest first.
    pub files: &'static [FileNames],
    /// Whether the number in its soname is the major.
    pub soname_tells_major: bool,
    /// A second library that holds part of the API, and that the first one needs.
    pub companion: Option<FileNames>,
    /// A function that only this library defines.
    pub marker: &'static str,
    /// A function that only this major defines, by which its static archive is known.
    pub archive_marker: Option<&'static str>,
    pub version_call: VersionCall,
    /// Whether plugins look for its symbols in the process's global scope.
    pub hosts_plugins: bool,
    /// Whether it crashes at exit if another thread has loaded it.
    pub expects_the_main_thread: bool,
    /// Whether each ELF symbol carries the soname as its version.
    pub versions_symbols: bool,
    /// Whether the SDK has a stand-in, which may be linked and must never be loaded.
    pub has_stub: bool,
    /// The runtime with whose major it should agree, as any one major of it.
    pub runtime: Option<&'static Library>,
    /// Whether it is linked to one major of that runtime, whose handles no other major takes.
    pub links_its_runtime: bool,
    /// The vendor whose library exports the same names, so that a program cannot link both.
    pub has_the_symbols_of: Option<&'static str>,
    /// The driver that it needs, which tells the newest major that can run.
    pub driver: Option<&'static Library>,
    /// The driver that it opens by its bare name, wherever that is installed.
    pub opens: Option<&'static Library>,
    /// What it opens by itself, later, and cannot work without.
    pub helper: Option<Helper>,
    /// Whether every release has one ABI, so that a plain import cannot reach a wrong major.
    pub has_one_abi: bool,
    /// Whether hook layers are preloaded in front of it. They define some of its functions, so
    /// only a file of its own name is the library.
    pub has_layers: bool,
    pub places: Places,
}

impl Library {
    pub(super) const PLAIN: Self = Self {
        title: "",
        variable: "",
        oldest: (0, 0),
        newest_major: 0,
        files: &[],
        soname_tells_major: true,
        companion: None,
        marker: "",
        archive_marker: None,
        version_call: VersionCall::None,
        hosts_plugins: false,
        expects_the_main_thread: false,
        versions_symbols: false,
        has_stub: false,
        runtime: None,
        links_its_runtime: false,
        has_the_symbols_of: None,
        driver: None,
        opens: None,
        helper: None,
        has_one_abi: false,
        has_layers: false,
        places: Places::NONE,
    };

    /// Whether it has a file for each of its runtime's majors, and is numbered as they are.
    pub fn follows_its_runtime(&self) -> bool {
        self.files.len() > 1 && self.oldest.0 < self.newest_major
    }

    pub fn supports(&self, version: Version) -> bool {
        let (major, minor) = self.oldest;
        version >= Version::new(major, minor, 0) && version.major <= self.newest_major
    }
}

pub struct FileNames {
    /// The name without `lib` and extension.
    pub stem: &'static str,
    pub soname: &'static str,
    /// A `*` stands for the minor.
    pub dll: &'static str,
}

/// How to learn the name of a library's helper.
pub enum Helper {
    /// From these patterns, in which `{major}` and `{minor}` stand for the library's own.
    Versioned { soname: &'static str, dll: &'static str },
    /// From the library's file, which holds a name with this start. Packagers change its ending.
    NamedInside { soname: &'static str, dll: &'static str },
}

/// Where a vendor installs. A path component that ends in `*` matches any ending.
pub struct Places {
    /// Variables that name an installation's root.
    pub variables: Names,
    /// Installation roots below Python's `site-packages`.
    pub wheels: Names,
    /// The wheels that hold its dependencies, for Windows, where files have no run path.
    pub dependency_wheels: Names,
    pub unix_roots: Names,
    /// Installation roots below `%ProgramFiles%`.
    pub windows_roots: Names,
    /// Installation roots below any other root.
    pub nested_roots: Names,
    /// Folders below a root, besides the usual ones. One may be named for the runtime's major.
    pub include_folders: Names,
    pub unix_folders: Names,
    pub windows_folders: Names,
}

impl Places {
    pub(super) const NONE: Self = Self {
        variables: &[],
        wheels: &[],
        dependency_wheels: &[],
        unix_roots: &[],
        windows_roots: &[],
        nested_roots: &[],
        include_folders: &[],
        unix_folders: &[],
        windows_folders: &[],
    };
}

/// A function that reports the library's version.
#[derive(Clone, Copy)]
pub enum VersionCall {
    /// `int f(int *packed)`, which returns 0 on success.
    Written(&'static str, Packing),
    /// `int f(void *handle, int *packed)`, which takes a null handle and returns 0 on success.
    AfterNoHandle(&'static str, Packing),
    /// `int f(char *text, unsigned size)`, which writes numbers with dots and returns 0 on success.
    Text(&'static str),
    /// `size_t f(void)`.
    Returned(&'static str, Packing),
    /// `int f(int *major, int *minor)`, which returns 0 on success.
    MajorMinor(&'static str),
    /// `void *f(uint32_t *major, uint32_t *minor)`, which returns null on success.
    MajorMinorOrError(&'static str),
    /// There is none that tells the major, so only the file can.
    None,
}

impl VersionCall {
    pub fn name(self) -> Option<&'static str> {
        match self {
            Self::Written(name, _) | Self::AfterNoHandle(name, _) | Self::Returned(name, _) => {
                Some(name)
            }
            Self::MajorMinor(name) | Self::MajorMinorOrError(name) | Self::Text(name) => Some(name),
            Self::None => None,
        }
    }
}

/// The weights of the major and the minor in a version that is one number.
#[derive(Clone, Copy)]
pub struct Packing(pub u32, pub u32);

impl Packing {
    pub fn unpack(self, number: u32) -> Version {
        Version::new(number / self.0, number % self.0 / self.1, number % self.1)
    }
}
