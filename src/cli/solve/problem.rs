//! A composed problem for a person: a page in the manner of a problem magazine, or a row of a table.

use diarch_core::analysis::{Analysable, Analysis};
use diarch_core::puzzle::{Composition, Finding, Play, Problem, Proof, Puzzle, Solved};
use diarch_search::{Genre, Goal};

use super::page::field;
use crate::record::GameKind;
use crate::stdout::tame;

/// A row shows so many keys.
const ROW_KEYS: usize = 6;

pub fn page<G: Analysable>(position: &G, proof: &Proof<G::Move>, analysis: &Analysis<G::Move>) -> String {
    let mut page = String::new();
    if G::KIND == GameKind::Chess {
        page += &field("problem", format!("{}: {}", proof.problem.stipulation, proof.soundness()));
    }
    page += &match &proof.play {
        Solved::Tree(tree) => keys_and_tries(position, tree, proof.problem),
        Solved::Lines { .. } => field("solutions", count(proof)),
    };
    let has_all_play = match &proof.play {
        Solved::Tree(tree) => tree.has_all_play,
        Solved::Lines { set_play, .. } => set_play.as_ref().is_none_or(|it| it.is_complete),
    };
    if !proof.is_complete() {
        page += &field("unfinished", "the limits ran out, so there may be more solutions");
    } else if !has_all_play {
        page +=
            &field("cooks", "the search for them is complete, but not all variations and tries are shown");
    }
    if analysis.score.is_none() {
        page +=
            &field("search", format!("{} nodes, {:.2} s", analysis.nodes, analysis.elapsed.as_secs_f64()));
    }
    page + &proof.write_solutions(position) + "\n"
}

fn keys_and_tries<G: Analysable>(position: &G, tree: &Composition<G::Move>, problem: Problem) -> String {
    let stipulation = problem.stipulation;
    let genre = match stipulation.genre {
        Genre::Selfplay => "self",
        Genre::Reflex => "reflex",
        _ => "",
    };
    let goal = if stipulation.goal == Goal::Mate { "mate" } else { "stalemate" };
    let aim = if G::KIND == GameKind::Chess { format!("{genre}{goal}") } else { "win".to_owned() };
    let finding = match tree.finding {
        Finding::Shortest(moves) => format!("a {aim} in {moves} is the shortest"),
        Finding::NoWin(moves) => format!("there is no {aim} in {moves} or fewer"),
        Finding::AtLeast(1) => "none".to_owned(),
        Finding::AtLeast(moves) => format!("there is no {aim} in {} or fewer", moves - 1),
    };
    let mut page = field("proof", finding);
    let key =
        |(moves, key): &(u32, Play<G::Move>)| format!("{} ({aim} in {moves})", position.record_move(key.mv));
    match &tree.keys.iter().map(key).collect::<Vec<_>>()[..] {
        [] => {}
        [only] => page += &field("key", only),
        keys => {
            page += &field(
                "keys",
                keys.join(", ")
                    + if keys.len() as u64 > problem.intended { ": the problem is cooked" } else { "" },
            )
        }
    }
    for &(mv, defence) in tree.tries.iter().flatten() {
        let names = position.write_line(&[mv, defence], G::record_move);
        page += &field("try", format!("1. {}? but 1... {}!", names[0], names[1]));
    }
    page
}

fn count<M: Copy>(proof: &Proof<M>) -> String {
    match proof.counts() {
        (full, 0) => full.to_string(),
        (full, short) => format!("{full}, and {short} short"),
    }
}

pub fn heading() -> String {
    columns(
        ["Problem", "Stipulation", "Result", "Solutions", "Keys, or the first solution"].map(str::to_owned),
    )
}

pub fn row<G: Analysable>(puzzle: &Puzzle<G>, proof: &Proof<G::Move>) -> String {
    let (position, keys) = (puzzle.situation.position(), proof.keys());
    let solution = match proof.play {
        Solved::Tree(_) => {
            let names = keys.iter().take(ROW_KEYS).map(|&key| format!("1. {}!", position.record_move(key)));
            names.chain((keys.len() > ROW_KEYS).then(|| "…".to_owned())).collect::<Vec<_>>().join(" ")
        }
        Solved::Lines { .. } => proof.write_line(&position, proof.main_line()),
    };
    let (stipulation, soundness) = (proof.problem.stipulation.to_string(), proof.soundness().to_string());
    columns([puzzle.id.clone(), stipulation, soundness, count(proof), solution])
}

/// The widths are fixed, because rows are printed as they come.
fn columns([id, stipulation, result, solutions, play]: [String; 5]) -> String {
    tame(format!("{id:<24}  {stipulation:<11}  {result:<11}  {solutions:<16}  {play}").trim_end()) + "\n"
}
