//! One puzzle for a person: the board, and all that was found.

use diarch_core::analysis::{Analysable, Analysis};
use diarch_core::puzzle::{Attempt, Grade, Puzzle, Rival};
use diarch_search::Verdict;

use super::problem;
use crate::stdout::tame;

pub fn field(name: &str, value: impl ToString) -> String {
    format!("{name:<10} {}\n", tame(&value.to_string()))
}

pub fn board<G: Analysable>(position: &G) -> String {
    format!("{}\n\n{} to move\n", position.diagram(), G::COLOURS[position.side_to_move().index()])
}

pub fn findings<G: Analysable>(puzzle: &Puzzle<G>, attempt: &Attempt<G>, engine: Option<&str>) -> String {
    let (position, mut page) = (puzzle.situation.position(), String::new());
    page.extend((!puzzle.id.starts_with("position:")).then(|| field("puzzle", &puzzle.id)));
    page.extend(engine.map(|name| field("engine", name)));
    if attempt.proof.is_none() || attempt.analysis.score.is_some() {
        page += &best_move(&position, attempt);
    }
    match &attempt.grade {
        Grade { failure: Some(failure), .. } => page += &field("answer", format!("wrong: {failure}")),
        Grade { solved: Some(true), right_from: Some(nodes), .. } => {
            page += &field("answer", format!("right, from {nodes} nodes on"));
        }
        _ => {}
    }
    let is_draw = attempt.analysis.verdict(&G::SCALE) == Some(Verdict::Draw);
    match attempt.rivals.as_deref() {
        Some([]) => {
            page += &field(
                "unique",
                if is_draw { "no second drawing move was found" } else { "no second winning move was found" },
            )
        }
        Some(rivals) => page.extend(rivals.iter().map(|it| field("not unique", rival(it)))),
        None => {}
    }
    page.extend(attempt.proof.as_ref().map(|proof| problem::page(&position, proof, &attempt.analysis)));
    page
}

fn best_move<G: Analysable>(position: &G, Attempt { analysis, lines, .. }: &Attempt<G>) -> String {
    if position.count_moves() == 0 {
        let lost = position.loses_without_moves();
        return if lost { "no legal move: the game is lost\n" } else { "stalemate\n" }.to_owned();
    }
    let Some(best) = analysis.best_move() else { return String::new() };
    let moves = |analysis: &Analysis<_>| position.write_line(&analysis.line, G::record_move).join(" ");
    let mut page = field("best move", position.record_move(best));
    page.extend(analysis.score.map(|score| field("score", score)));
    page += &field("verdict", verdict(position, analysis));
    page += &field("line", moves(analysis));
    for (rank, other) in (1..).zip(lines.iter().flatten()).skip(1) {
        let text = other.score.map(|score| format!("({score}) {}", moves(other)));
        page.extend(text.map(|text| field(&format!("line {rank}"), text)));
    }
    let (Analysis { depth, nodes, .. }, seconds) = (analysis, analysis.elapsed.as_secs_f64());
    page + &field("search", format!("depth {depth}, {nodes} nodes, {seconds:.2} s"))
}

fn verdict<G: Analysable>(position: &G, analysis: &Analysis<G::Move>) -> String {
    let mover = position.side_to_move();
    let result = match analysis.verdict(&G::SCALE) {
        Some(Verdict::Win) => format!("{} wins", G::COLOURS[mover.index()]),
        Some(Verdict::Loss) => format!("{} wins", G::COLOURS[(!mover).index()]),
        Some(Verdict::Draw) => "a draw".to_owned(),
        None => return "unclear".to_owned(),
    };
    result + analysis.proven.map_or(", by the score; not proven", |_| ", proven against every defence")
}

pub fn rival<G: Analysable>(Rival { turn, position, mv, score, verdict }: &Rival<G>) -> String {
    let result = if *verdict == Verdict::Draw { "draws" } else { "wins" };
    format!("at move {turn}, {} also {result} ({score})", position.record_move(*mv))
}
