//! An attempt as one line of JSON.

use serde::Serialize;

use super::{Attempt, Finding, Proof, Puzzle, Rival, Solved};
use crate::analysis::{Analysable, Analysis, Score};
use crate::record::ParseError;

#[derive(Default, Serialize)]
struct Row<'a> {
    id: &'a str,
    fen: Option<String>,
    #[serde(flatten)]
    best: ScoredLine,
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
    lines: Option<Vec<ScoredLine>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rivals: Option<Vec<RivalMove>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    proof: Option<ProofRow>,
}

#[derive(Default, Serialize)]
struct ScoredLine {
    #[serde(rename = "move")]
    mv: Option<String>,
    line: Vec<String>,
    cp: Option<i32>,
    mate: Option<i32>,
    verdict: Option<String>,
    proven: bool,
}

#[derive(Serialize)]
struct RivalMove {
    turn: usize,
    #[serde(rename = "move")]
    mv: String,
}

#[derive(Serialize)]
struct ProofRow {
    stipulation: String,
    result: String,
    keys: Vec<String>,
    complete: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    set_play: Option<Vec<Vec<String>>>,
    #[serde(flatten)]
    play: PlayRow,
}

#[derive(Serialize)]
#[serde(untagged)]
enum PlayRow {
    Tree { shortest: Option<u32>, none_within: u32, tries: Option<Vec<Vec<String>>> },
    Lines { solutions: Vec<Vec<String>>, solution_count: u64, short_count: u64 },
}

impl<G: Analysable> Attempt<G> {
    /// `engine` is the name of the engine that made it, if there are several.
    pub fn json(&self, puzzle: &Puzzle<G>, engine: Option<&str>) -> serde_json::Result<String> {
        let position = puzzle.situation.position();
        let line = |analysis| scored_line(&position, analysis);
        let rival = |it: &Rival<G>| RivalMove { turn: it.turn, mv: it.position.protocol_move(it.mv) };
        let mut best = line(&self.analysis);
        if let Some(series) = self.proof.as_ref().filter(|proof| proof.problem.stipulation.is_series()) {
            best.line = moves(series, &position, series.main_line());
        }
        serde_json::to_string(&Row {
            id: &puzzle.id,
            fen: Some(position.fen()),
            best,
            solved: self.grade.solved,
            nodes: self.analysis.nodes,
            seconds: self.analysis.elapsed.as_micros() as f64 / 1e6,
            error: None,
            engine,
            points: self.grade.points.map(|(scored, _)| scored),
            lines: self.lines.as_ref().map(|lines| lines.iter().map(line).collect()),
            rivals: self.rivals.as_ref().map(|rivals| rivals.iter().map(rival).collect()),
            proof: self.proof.as_ref().map(|proof| proof_row(&position, proof)),
        })
    }
}

fn scored_line<G: Analysable>(position: &G, analysis: &Analysis<G::Move>) -> ScoredLine {
    let line = position.write_line(&analysis.line, G::protocol_move);
    ScoredLine {
        mv: line.first().cloned(),
        line,
        cp: analysis.score.and_then(Score::cp),
        mate: analysis.mate(),
        verdict: analysis.verdict(&G::SCALE).map(|verdict| verdict.to_string()),
        proven: analysis.proven.is_some(),
    }
}

fn moves<G: Analysable>(proof: &Proof<G::Move>, start: &G, line: &[G::Move]) -> Vec<String> {
    proof.replay(start, line).iter().map(|(position, mv)| position.protocol_move(*mv)).collect()
}

fn proof_row<G: Analysable>(position: &G, proof: &Proof<G::Move>) -> ProofRow {
    let play = match &proof.play {
        Solved::Tree(tree) => {
            let (shortest, none_within) = match tree.finding {
                Finding::Shortest(moves) => (Some(moves), moves - 1),
                Finding::NoWin(moves) => (None, moves),
                Finding::AtLeast(moves) => (None, moves - 1),
            };
            let refuted = |&(mv, defence): &(_, _)| moves(proof, position, &[mv, defence]);
            PlayRow::Tree {
                shortest,
                none_within,
                tries: tree.tries.as_ref().map(|it| it.iter().map(refuted).collect()),
            }
        }
        Solved::Lines { solutions, .. } => PlayRow::Lines {
            solutions: solutions.lines.iter().map(|line| moves(proof, position, line)).collect(),
            solution_count: solutions.full_count,
            short_count: solutions.short_count,
        },
    };
    let passed = position.passed().unwrap_or(*position);
    let set_play = || proof.set_lines().iter().map(|line| moves(proof, &passed, line)).collect();
    ProofRow {
        set_play: proof.problem.stipulation.has_set_play.then(set_play),
        stipulation: proof.problem.stipulation.to_string(),
        result: proof.soundness().to_string(),
        keys: proof.keys().into_iter().map(|key| position.protocol_move(key)).collect(),
        complete: proof.is_complete(),
        play,
    }
}

/// What stands in the place of a puzzle that could not be read.
pub fn error_json(error: &ParseError) -> serde_json::Result<String> {
    let id = &format!("{}:{}", error.file, error.line);
    serde_json::to_string(&Row { id, error: Some(error.to_string()), ..Row::default() })
}
