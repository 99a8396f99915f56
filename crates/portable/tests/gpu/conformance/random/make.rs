//! Makes a program of a seed.

use super::model::*;
use super::steps::*;
use std::collections::BTreeSet;

pub fn program(seed: u64) -> Vec<Step> {
    let (mut dice, mut model, mut steps) =
        (fastrand::Rng::with_seed(seed), Model::new(), Vec::new());
    // Each program has its own features, so that one fault does not hide the rest.
    let features = [
        "legacy",
        "per-thread",
        "host",
        "rows",
        "peer",
        "scratch",
        "capture",
        "external",
        "built",
        "child",
        "update",
        "destroy",
        "blocking",
    ];
    let chosen: Vec<_> = features
        .into_iter()
        .filter(|feature| dice.usize(..10) < 6 || *feature == "capture")
        .collect();
    let has = |feature| chosen.contains(&feature);
    let is_about_graphs = dice.usize(..4) > 0;
    for s in [5, 7, 4, 6] {
        for step in [
            Step::Device(s % 2),
            Step::NewStream { s, blocking: has("blocking") && dice.usize(..2) == 0 },
        ] {
            if let Some(next) = model.after(&step) {
                model = next;
                steps.push(step);
            }
        }
    }
    while steps.len() < 120 {
        let mut roll = |bound: usize| dice.usize(..bound);
        let near = if roll(5) == 0 { roll(2) } else { model.device };
        let capturing: Vec<_> = (0..STREAMS)
            .filter(|&s| model.streams[s].as_ref().is_some_and(|s| s.capture.is_some()))
            .collect();
        let s = if !capturing.is_empty() && roll(2) == 0 {
            capturing[roll(capturing.len())]
        } else {
            roll(5) * 2 + near
        };
        let (t, e, g, x, tag) = (
            roll(5) * 2 + near,
            roll(3) * 2 + s % 2,
            roll(GRAPHS),
            roll(GRAPHS),
            steps.len() as u32 + 1,
        );
        if [s, t].iter().any(|&s| s < 2 && !has("legacy") || s / 2 == 1 && !has("per-thread")) {
            continue;
        }
        use Kind::*;
        let kinds = [
            (Kernel, true),
            (Kernel, true),
            (Kernel, true),
            (Copy, true),
            (Copy, true),
            (Set, true),
            (Host, has("host")),
            (Host, has("host")),
            (Peer, has("peer")),
            (CopyRows, has("rows")),
            (SetRows, has("rows")),
            (Scratch, has("scratch")),
        ];
        let (kind, is_wanted) = kinds[roll(kinds.len())];
        let mut buffer = || {
            if kind == Host || roll(4) == 0 {
                8 + roll(3)
            } else if has("peer") && roll(4) == 0 {
                roll(8)
            } else {
                s % 2 * 4 + roll(4)
            }
        };
        let work = Work { kind, to: buffer(), from: buffer(), tag, slow: roll(2) == 0 };
        let order = |t: usize, s| {
            vec![
                Step::Record { e: e / 2 * 2 + t % 2, s: t, external: false },
                Step::Wait { s, e: e / 2 * 2 + t % 2, external: false },
            ]
        };
        let after = (roll(1 << 12) | roll(1 << 12)) as u32;
        // Left to chance, few graphs would be launched.
        let pushed = if model.captures.is_empty() {
            [39, 46, 46, 51, 52, 52, 57, 60, 64, 64, 63][roll(11)]
        } else {
            [10, 10, 10, 22, 30, 30, 32, 34, 65][roll(9)]
        };
        let group = match if is_about_graphs && roll(3) > 0 { pushed } else { roll(64) } {
            64 => [
                (0..3).flat_map(|_| order(roll(5) * 2 + near, s)).collect(),
                vec![Step::Launch { x, s }],
            ]
            .concat(),
            65 if roll(3) == 0 => [
                model.graphs[g].iter().map(|_| Step::DropGraph(g)).collect(),
                vec![Step::End { s, g }],
                model.executables[x].iter().map(|_| Step::DropExecutable(x)).collect(),
                vec![Step::Instantiate { x, g }],
            ]
            .concat(),
            0..=1 => vec![Step::Device(roll(2))],
            2..=7 => vec![Step::NewStream { s: t, blocking: has("blocking") && roll(2) == 0 }],
            8 if has("destroy") => vec![Step::DropStream(t)],
            9 if has("destroy") => vec![Step::RenewEvent(e)],
            10..=21 if is_wanted => vec![Step::Do(s, work)],
            22..=29 if is_wanted => [order(t, s), vec![Step::Do(s, work)]].concat(),
            30..=31 => order(s, t),
            32..=33 => vec![Step::Record { e, s, external: has("external") && roll(2) == 0 }],
            34..=35 => {
                vec![Step::Wait { s, e: roll(EVENTS), external: has("external") && roll(2) == 0 }]
            }
            36 => vec![
                [Step::SyncStream(s), Step::SyncEvent(e), Step::QueryEvent(e), Step::SyncDevice]
                    [roll(4)]
                .clone(),
            ],
            37 => vec![
                [Step::SyncStream(s), Step::SyncEvent(e)][roll(2)].clone(),
                Step::Check(work.to),
            ],
            38 => vec![Step::Check(work.to)],
            39..=40
                if has("capture")
                    && roll(2) == 0
                    && model.captures.len() < 1 + usize::from(roll(6) == 0) =>
            {
                vec![Step::Begin { s, mode: roll(4).min(2) as u32 }]
            }
            41..=44 => vec![Step::End { s, g }],
            45 if has("built") => vec![Step::NewGraph(g)],
            46..=49 if is_wanted => vec![Step::AddWork { g, after, work }],
            50 if has("child") => vec![
                [Step::AddChild { g, after, child: x }, Step::Clone { g, from: x }][roll(2)]
                    .clone(),
            ],
            51 if roll(3) == 0 => vec![Step::DropGraph(g)],
            52..=54
                if model.graphs[g].as_ref().is_some_and(|graph| graph.nodes.len() > roll(3)) =>
            {
                vec![Step::Instantiate { x, g }]
            }
            55..=56 if has("update") => vec![Step::Update { x, tag, whole: roll(2) == 0 }],
            57..=59 => vec![Step::Launch { x, s: t }],
            60..=62 => [order(t, s), vec![Step::Launch { x, s }]].concat(),
            63 if roll(4) == 0 => vec![Step::DropExecutable(x)],
            _ => continue,
        };
        let Some(next) = group.iter().try_fold(model.clone(), |model, step| model.after(step))
        else {
            continue;
        };
        // A graph that races with itself could never be launched.
        let is_sound = |graph: &Graph| {
            Model::new()
                .launch(graph, graph.device, &BTreeSet::new(), &mut BTreeSet::new())
                .is_some()
        };
        if next
            .captures
            .values()
            .map(|capture| &capture.0)
            .chain(next.graphs.iter().flatten())
            .all(is_sound)
        {
            model = next;
            steps.extend(group);
        }
    }
    steps
}
