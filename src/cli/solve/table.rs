//! Many puzzles for a person: a row for each, and a summary.

use diarch_core::analysis::{Analysable, Analysis};
use diarch_core::puzzle::{Attempt, Puzzle, Summary};

use super::page::rival;
use crate::cli::columns::align;
use crate::stdout::tame;

/// A row shows so many plies of its line.
const ROW_PLIES: usize = 6;

pub fn heading(names_engines: bool) -> String {
    let cells = ["Puzzle", "Answer", "Score", "Verdict", "Right from", "Nodes", "Line"].map(str::to_owned);
    columns(names_engines.then_some("Engine"), cells)
}

/// One row, and with MultiPV one more for each other move.
pub fn rows<G: Analysable>(puzzle: &Puzzle<G>, attempt: &Attempt<G>, engine: Option<&str>) -> String {
    let (position, grade, blank) = (puzzle.situation.position(), &attempt.grade, String::new);
    let [score, verdict, mut line] = line_cells(&position, &attempt.analysis);
    line.extend(attempt.rivals.iter().flatten().map(|it| format!("; not unique: {}", rival(it))));
    let answer = grade.solved.map_or("-", |solved| if solved { "right" } else { "WRONG" }).to_owned();
    let right_from = grade.right_from.map_or("-".to_owned(), |nodes| nodes.to_string());
    let nodes = attempt.analysis.nodes.to_string();
    let mut rows = columns(engine, [puzzle.id.clone(), answer, score, verdict, right_from, nodes, line]);
    for other in attempt.lines.iter().flatten().skip(1) {
        let [score, verdict, line] = line_cells(&position, other);
        rows += &columns(engine, [blank(), blank(), score, verdict, blank(), blank(), line]);
    }
    rows
}

/// The score, the verdict and the first moves.
fn line_cells<G: Analysable>(position: &G, analysis: &Analysis<G::Move>) -> [String; 3] {
    let shown = &analysis.line[..analysis.line.len().min(ROW_PLIES)];
    let more = if shown.len() < analysis.line.len() { " …" } else { "" };
    let verdict = analysis.verdict(&G::SCALE).map_or("unclear".to_owned(), |verdict| verdict.to_string());
    [
        analysis.score.map_or("-".to_owned(), |score| score.to_string()),
        if analysis.proven.is_some() { format!("proven {verdict}") } else { verdict },
        position.write_line(shown, G::record_move).join(" ") + more,
    ]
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

/// Each engine's failures, and then a column for each engine.
pub fn summary(engines: &[(&str, Summary)]) -> String {
    let mut text = String::new();
    for (name, Summary { failures, failure_count, .. }) in engines.iter().filter(|it| it.1.failure_count > 0)
    {
        text += &format!("\nFailed by {}:\n", tame(name));
        text.extend(failures.iter().map(|failure| format!("  {}\n", tame(failure))));
        let unlisted = failure_count - failures.len();
        text.extend((unlisted > 0).then(|| format!("  and {unlisted} more\n")));
    }
    let row = |label: &str, cell: &dyn Fn(&(&str, Summary)) -> String| {
        [label.to_owned()].into_iter().chain(engines.iter().map(cell)).collect::<Vec<_>>()
    };
    let share = |&(scored, most): &(u64, u64)| {
        format!("{scored}/{most} {:5.1}%", 100.0 * scored as f64 / most.max(1) as f64)
    };
    let mut rows = vec![row("", &|&(name, _)| name.to_owned())];
    for group in engines[0].1.groups.keys() {
        rows.push(row(&group.to_string(), &|(_, it)| it.groups.get(group).map_or("-".to_owned(), share)));
    }
    rows.push(row("Nodes", &|(_, it)| it.nodes.to_string()));
    rows.push(row("Seconds", &|(_, it)| format!("{:.1}", it.elapsed.as_secs_f64())));
    text + "\n" + &align(&rows)
}
