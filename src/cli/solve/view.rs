//! A puzzle's result for a person: a page for one, and a row for each of many.

use diarch_search::Verdict;

use super::work::Findings;
use crate::adviser::{Advised, Opinion, describe};
use crate::cli::output::tame;
use crate::puzzle::Rival;

/// A row shows so many plies of its line.
const ROW_PLIES: usize = 6;

pub fn field(name: &str, value: &str) -> String {
    format!("{name:<10} {}\n", tame(value))
}

pub fn page<G: Advised>(findings: &Findings<G>, has_board: bool) -> String {
    let Findings { puzzle, engine, attempt, rivals, .. } = findings;
    let (position, opinion) = (puzzle.situation.position(), &attempt.opinion);
    let mover = G::COLOURS[position.side_to_move().index()];
    let mut page =
        if has_board { format!("{}\n\n{mover} to move\n", position.diagram()) } else { "\n".to_owned() };
    page.extend((!puzzle.id.starts_with("position:")).then(|| field("puzzle", &puzzle.id)));
    page.extend(engine.map(|name| field("engine", name)));
    let line = position.write_line(&opinion.line, G::record_move);
    if position.count_moves() == 0 {
        page +=
            if position.loses_without_moves() { "no legal move: the game is lost\n" } else { "stalemate\n" };
    } else if let Some(best) = line.first() {
        let (Opinion { depth, nodes, .. }, seconds) = (opinion, opinion.elapsed.as_secs_f64());
        page += &field("best move", best);
        page.extend(opinion.score.map(|score| field("score", &describe(score))));
        page += &field("verdict", &verdict(&position, opinion));
        page += &field("line", &line.join(" "));
        page += &field("search", &format!("depth {depth}, {nodes} nodes, {seconds:.2} s"));
    }
    match (&attempt.failure, attempt.solved, attempt.right_from) {
        (Some(failure), ..) => page += &field("answer", &format!("wrong: {failure}")),
        (None, Some(true), Some(nodes)) => page += &field("answer", &format!("right, from {nodes} nodes on")),
        _ => {}
    }
    match rivals.as_deref() {
        Some([]) => page += &field("unique", "no second winning move was found"),
        Some(rivals) => page.extend(rivals.iter().map(|it| field("not unique", &rival(it)))),
        None => {}
    }
    page
}

fn verdict<G: Advised>(position: &G, opinion: &Opinion<G::Move>) -> String {
    let mover = position.side_to_move();
    let result = match opinion.verdict(&G::SCALE) {
        Some(Verdict::Win) => format!("{} wins", G::COLOURS[mover.index()]),
        Some(Verdict::Loss) => format!("{} wins", G::COLOURS[(!mover).index()]),
        Some(Verdict::Draw) => "a draw".to_owned(),
        None => return "unclear".to_owned(),
    };
    result
        + if opinion.certainty.is_some() {
            ", proven against every defence"
        } else {
            ", by the score; not proven"
        }
}

fn rival<G: Advised>(Rival { turn, position, mv, score }: &Rival<G>) -> String {
    format!("at move {turn}, {} also wins ({})", position.record_move(*mv), describe(*score))
}

pub fn heading(names_engines: bool) -> String {
    let cells = ["Puzzle", "Answer", "Score", "Verdict", "Right from", "Nodes", "Line"].map(str::to_owned);
    columns(names_engines.then_some("Engine"), cells)
}

pub fn row<G: Advised>(findings: &Findings<G>) -> String {
    let Findings { puzzle, engine, attempt, rivals, .. } = findings;
    let opinion = &attempt.opinion;
    let shown = &opinion.line[..opinion.line.len().min(ROW_PLIES)];
    let mut line = puzzle.situation.position().write_line(shown, G::record_move).join(" ");
    line += if shown.len() < opinion.line.len() { " …" } else { "" };
    line.extend(rivals.iter().flatten().map(|it| format!("; not unique: {}", rival(it))));
    let verdict = opinion.verdict(&G::SCALE).map_or("unclear".to_owned(), |verdict| verdict.to_string());
    let cells = [
        puzzle.id.clone(),
        attempt.solved.map_or("-", |solved| if solved { "right" } else { "WRONG" }).to_owned(),
        opinion.score.map_or("-".to_owned(), describe),
        if opinion.certainty.is_some() { format!("proven {verdict}") } else { verdict },
        attempt.right_from.map_or("-".to_owned(), |nodes| nodes.to_string()),
        opinion.nodes.to_string(),
        line,
    ];
    columns(*engine, cells)
}

/// The widths are fixed, because rows are printed as they come.
fn columns(
    engine: Option<&str>,
    [id, answer, score, verdict, right_from, nodes, line]: [String; 7],
) -> String {
    let engine = engine.map_or(String::new(), |name| format!("{name:<12}  "));
    let row = format!(
        "{id:<24}  {engine}{answer:<6}  {score:>11}  {verdict:<11}  {right_from:>10}  {nodes:>10}  {line}"
    );
    tame(row.trim_end()) + "\n"
}
