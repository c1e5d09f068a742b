//! `solve --json`

use serde::Serialize;

use super::work::Findings;
use crate::adviser::Advised;
use crate::client::Score;
use crate::puzzle::{Composition, Finding};
use crate::record::ParseError;

#[derive(Default, Serialize)]
struct Row<'a> {
    id: &'a str,
    fen: Option<String>,
    #[serde(rename = "move")]
    mv: Option<String>,
    line: Vec<String>,
    cp: Option<i32>,
    mate: Option<i32>,
    verdict: Option<String>,
    proven: bool,
    solved: Option<bool>,
    nodes: u64,
    seconds: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    engine: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    points: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rivals: Option<Vec<Rival>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    proof: Option<Proof>,
}

#[derive(Serialize)]
struct Rival {
    turn: usize,
    #[serde(rename = "move")]
    mv: String,
}

#[derive(Serialize)]
struct Proof {
    shortest: Option<u32>,
    none_within: u32,
    keys: Vec<String>,
    tries: Vec<Vec<String>>,
    complete: bool,
}

pub fn row<G: Advised>(findings: &Findings<G>) -> serde_json::Result<String> {
    let Findings { puzzle, engine, attempt, rivals, composition } = findings;
    let (position, opinion) = (puzzle.situation.position(), &attempt.opinion);
    let line = position.write_line(&opinion.line, G::protocol_move);
    let rival = |rival: &crate::puzzle::Rival<G>| Rival {
        turn: rival.turn,
        mv: rival.position.protocol_move(rival.mv),
    };
    let row = Row {
        id: &puzzle.id,
        fen: Some(position.fen()),
        mv: line.first().cloned(),
        line,
        cp: if let Some(Score::Cp(value)) = opinion.score { Some(value) } else { None },
        mate: opinion.mate(),
        verdict: opinion.verdict(&G::SCALE).map(|verdict| verdict.to_string()),
        proven: opinion.certainty.is_some(),
        solved: attempt.solved,
        nodes: opinion.nodes,
        seconds: opinion.elapsed.as_micros() as f64 / 1e6,
        error: None,
        engine: *engine,
        points: attempt.points.map(|(scored, _)| scored),
        rivals: rivals.as_ref().map(|rivals| rivals.iter().map(rival).collect()),
        proof: composition.as_ref().map(|composition| proof(&position, composition)),
    };
    Ok(serde_json::to_string(&row)? + "\n")
}

fn proof<G: Advised>(position: &G, composition: &Composition<G::Move>) -> Proof {
    let (shortest, none_within) = match composition.finding {
        Finding::Shortest(moves) => (Some(moves), moves - 1),
        Finding::NoWin(moves) => (None, moves),
        Finding::AtLeast(moves) => (None, moves - 1),
    };
    let refuted = |&(mv, defence): &(_, _)| position.write_line(&[mv, defence], G::protocol_move);
    Proof {
        shortest,
        none_within,
        keys: composition.keys.iter().map(|(_, key)| position.protocol_move(key.mv)).collect(),
        tries: composition.tries.iter().map(refuted).collect(),
        complete: composition.is_complete,
    }
}

pub fn error(flaw: &ParseError) -> serde_json::Result<String> {
    let id = &format!("{}:{}", flaw.file, flaw.line);
    Ok(serde_json::to_string(&Row { id, error: Some(flaw.to_string()), ..Row::default() })? + "\n")
}
