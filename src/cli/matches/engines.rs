//! The entrants that `-engine` and `-each` describe.

use anyhow::{Context, ensure};

use super::engine_list;
use super::words::{Faults, Flag, Value};
use crate::arena::{Entrant, TimeControl, parse_seconds};
use crate::client::{Launch, split_words};

const DEFAULT_TIME: &str = "8+0.08";

pub fn read(flags: &[Flag]) -> anyhow::Result<Vec<Entrant>> {
    let named = |name| flags.iter().filter(move |flag| flag.name == name);
    let (mut common, mut entrants, mut faults) = (Entrant::default(), Vec::new(), Faults::default());
    for flag in named("each") {
        faults.note("-each", apply(flag, &mut common));
    }
    for flag in named("engine") {
        faults.note("-engine", apply(flag, entrants.push_mut(common.clone())));
    }
    faults.conclude()?;
    while entrants.len() < 2 {
        // diarch joins on the terms of the one engine that was given, unless -each has others.
        let model = entrants.first().filter(|_| !has_limit(&common)).unwrap_or(&common);
        entrants.push(Entrant { time: model.time, nodes: model.nodes, depth: model.depth, ..common.clone() });
    }
    for entrant in &mut entrants {
        entrant.launch.split_command();
        if !has_limit(entrant) {
            entrant.time = Some(DEFAULT_TIME.parse()?);
        }
    }
    name_all(&mut entrants)?;
    for Entrant { launch, time, .. } in &entrants {
        let name = &launch.name;
        ensure!(
            !launch.is_library() || time.is_some(),
            "{name} is a library, which knows only time: give it st or tc"
        );
    }
    Ok(entrants)
}

/// The engines of another command, which sets their limits itself. With none there is diarch.
pub fn launches(engines: &[Vec<String>]) -> anyhow::Result<Vec<Launch>> {
    let mut entrants = vec![Entrant::default(); engines.len().max(1)];
    for (words, entrant) in engines.iter().zip(&mut entrants) {
        apply(&Flag::new("engine", words.clone()), entrant).context("-engine")?;
        ensure!(
            entrant.book.is_none() && !entrant.launch.ponders,
            "-engine: book and ponder are for matches"
        );
        ensure!(!has_limit(entrant), "-engine: all engines get the same limit: --time, --nodes or --depth");
        entrant.launch.split_command();
    }
    name_all(&mut entrants)?;
    Ok(entrants.into_iter().map(|entrant| entrant.launch).collect())
}

fn has_limit(entrant: &Entrant) -> bool {
    entrant.time.is_some() || entrant.nodes.is_some() || entrant.depth.is_some()
}

fn apply(flag: &Flag, entrant: &mut Entrant) -> anyhow::Result<()> {
    flag.check_line_breaks()?;
    let has = |prefix| {
        flag.words
            .iter()
            .any(|word| word.starts_with(prefix) && !word.ends_with("=inf") && !word.ends_with("=infinite"))
    };
    let has_move_time = has("st=");
    ensure!(!(has_move_time && has("tc=")), "st and tc exclude each other");
    flag.each_key(|key, value| match key {
        "tc" if ["inf", "infinite"].contains(&value.0) => {
            entrant.time = entrant.time.filter(|_| has_move_time);
            Ok(true)
        }
        "conf" => apply(&Flag::new("engine", engine_list::words(value.text()?)?), entrant).map(|()| true),
        _ => set(entrant, key, value),
    })
}

fn set(entrant: &mut Entrant, key: &str, value: Value) -> anyhow::Result<bool> {
    let launch = &mut entrant.launch;
    match key {
        "cmd" => launch.program = Some(value.text()?.into()),
        "name" => launch.name = value.text()?.trim().to_owned(),
        "dir" => launch.directory = Some(value.text()?.into()),
        "args" => launch.arguments.extend(split_words(value.0)),
        "arg" => launch.arguments.push(value.0.to_owned()),
        "initstr" => launch.first_lines.extend(value.text()?.split("\\n").map(str::to_owned)),
        "stderr" => launch.stderr_file = Some(value.text()?.into()),
        "proto" => launch.is_xboard = value.one_of(&[("uci", false), ("xboard", true)])?,
        "ponder" => launch.ponders = value.boolean()?,
        "debug" => launch.is_debugged = value.boolean()?,
        "whitepov" => launch.scores_for_white = value.boolean()?,
        "tscale" => launch.timeout_factor = Some(value.within(0.01..=1000.0)?),
        "trust" => entrant.is_trusted = value.boolean()?,
        "book" => entrant.book = Some(value.text()?.into()),
        "bookdepth" => entrant.book_depth = Some(value.count(0)?),
        "restart" => entrant.restarts = value.one_of(&[("on", true), ("off", false), ("auto", false)])?,
        "tc" => entrant.time = Some(value.0.parse()?),
        "st" => {
            let time = parse_seconds(value.0)?;
            ensure!(time.as_millis() > 0, "that is less than a millisecond");
            entrant.time = Some(TimeControl::PerMove(time));
        }
        "timemargin" => entrant.margin = Some(value.milliseconds()?),
        "nodes" => entrant.nodes = Some(value.within(1..=u64::MAX)?),
        "depth" | "plies" => entrant.depth = Some(value.count(1)?),
        _ => {
            let Some(name) = key.strip_prefix("option.") else { return Ok(false) };
            launch.options.retain(|(earlier, _)| !earlier.eq_ignore_ascii_case(name));
            launch.options.push((name.to_owned(), value.0.to_owned()));
        }
    }
    Ok(true)
}

/// Results are kept by name, so a name that recurs gets `_2`, `_3` and so on.
fn name_all(entrants: &mut [Entrant]) -> anyhow::Result<()> {
    for index in 0..entrants.len() {
        let launch = &entrants[index].launch;
        let stem = if launch.name.is_empty() { launch.default_name() } else { launch.name.clone() };
        ensure!(stem != "?", "a record takes the name '?' for an unknown player");
        let mut names = (1..).map(|copy| if copy == 1 { stem.clone() } else { format!("{stem}_{copy}") });
        let is_free = |name: &String| entrants[..index].iter().all(|earlier| earlier.launch.name != *name);
        entrants[index].launch.name = names.find(is_free).unwrap_or_default();
    }
    Ok(())
}
