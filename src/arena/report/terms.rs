//! The terms of a match in words, so that its report says what was measured.

use crate::arena::{BookChoice, Entrant, Plan, Sprt};

/// Each with its name. Games that are only counted have no engines, and no book.
pub fn describe(plan: &Plan) -> Vec<(String, String)> {
    let entrants = &plan.settings.entrants;
    let mut terms: Vec<_> =
        entrants.iter().map(|it| (it.launch.name.clone(), describe_entrant(it))).collect();
    let general = [
        ("Book", plan.book.as_ref().map(describe_book)),
        ("Variant", plan.chess960.then(|| "Chess960".to_owned())),
        ("Adjudication", describe_adjudication(plan)),
        ("SPRT", plan.sprt.map(describe_sprt)),
    ];
    terms.extend(general.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?))));
    terms
}

fn describe_entrant(entrant: &Entrant) -> String {
    let limits = [
        entrant.time.map(|time| format!("clock {time}")),
        entrant.nodes.map(|nodes| format!("{nodes} nodes")),
        entrant.depth.map(|depth| format!("depth {depth}")),
        entrant.launch.ponders.then(|| "pondering".to_owned()),
        entrant.book.as_ref().map(|book| format!("book {}", book.file_name().unwrap_or_default().display())),
    ];
    let options = entrant.launch.options.iter().map(|(name, value)| format!("{name}={value}"));
    limits.into_iter().flatten().chain(options).collect::<Vec<_>>().join(", ")
}

fn describe_book(book: &BookChoice) -> String {
    let order = if book.is_random { "at random" } else { "in order" };
    let plies = book.plies.map_or(String::new(), |plies| format!(", up to {plies} plies"));
    format!("{}, {order}{plies}", book.file.file_name().unwrap_or_default().display())
}

fn describe_adjudication(plan: &Plan) -> Option<String> {
    let rules = &plan.settings.adjudication;
    let rules = [
        rules.resign.map(|rule| format!("a loss at −{} for {} moves", rule.score, rule.moves)),
        rules.draw.map(|rule| {
            format!("a draw within {} for {} moves, from move {}", rule.score, rule.moves, rule.move_number)
        }),
        rules.max_moves.map(|moves| format!("a draw after {moves} moves")),
        rules.tables.as_ref().map(|_| "the endgame tables".to_owned()),
    ];
    rules.into_iter().flatten().reduce(|all, rule| format!("{all}; {rule}"))
}

fn describe_sprt(Sprt { elo: [elo0, elo1], alpha, beta, model }: Sprt) -> String {
    format!("elo0 {elo0}, elo1 {elo1}, alpha {alpha}, beta {beta}, {model:?} model")
}
