//! The links of the README, the changelog and the manual.

use std::fs;
use std::path::{Path, PathBuf};

fn anchors(page: &Path) -> Vec<String> {
    let text = fs::read_to_string(page).unwrap().to_lowercase();
    let headings = text.lines().filter_map(|line| line.strip_prefix('#'));
    let anchor = |heading: &str| {
        let title = heading.trim_start_matches('#').trim().replace(' ', "-");
        title.replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), "")
    };
    headings.map(anchor).collect()
}

/// Those in a folder and in its `docs`.
fn pages_of(folder: &Path) -> Vec<PathBuf> {
    let files =
        [folder.to_owned(), folder.join("docs")].into_iter().flat_map(fs::read_dir).flatten();
    let files = files.map(|entry| entry.unwrap().path());
    files.filter(|file| file.extension().is_some_and(|ending| ending == "md")).collect()
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let project = Path::new(env!("CARGO_MANIFEST_DIR"));
    let crates = fs::read_dir(project.join("crates")).unwrap().map(|entry| entry.unwrap().path());
    let mut checked = 0;
    for page in crates.chain([project.to_owned()]).flat_map(|folder| pages_of(&folder)) {
        let text = fs::read_to_string(&page).unwrap();
        let inline = text.split("](").skip(1).map(|rest| rest.split_once(')').unwrap().0);
        let defined =
            text.lines().filter_map(|line| Some(line.strip_prefix('[')?.split_once("]: ")?.1));
        for target in inline.chain(defined).filter(|target| !target.starts_with("https://")) {
            let (file, anchor) = target.split_once('#').unwrap_or((target, ""));
            let file = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let leads_there =
                file.exists() && (anchor.is_empty() || anchors(&file).iter().any(|a| a == anchor));
            assert!(leads_there, "{target} in {}", page.display());
            checked += 1;
        }
    }
    assert!(checked > 50, "only {checked} links");
}
