//! A game with its variations, as the flat list of nodes that a page edits.

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::games::BoardGame;
use super::view::{Start, Step, read_ply};
use crate::record::{Line, Lines, Outcome, Reader, Record, Tags};

/// Requests send a node's move alone, and answers the whole [`Step`].
#[derive(Serialize, Deserialize)]
pub struct Tree<S = Move> {
    tags: Vec<(String, String)>,
    start: Start,
    /// The number of the first move.
    #[serde(default)]
    number: u32,
    result: Option<Outcome>,
    /// The root comes first, a parent before its children, and a main line before its alternatives.
    nodes: Vec<Node<S>>,
}

#[derive(Deserialize)]
pub struct Move {
    #[serde(rename = "move")]
    text: String,
}

#[derive(Serialize, Deserialize)]
struct Node<S> {
    #[serde(flatten)]
    step: S,
    parent: usize,
    glyphs: Vec<u8>,
    /// What is said before the move, where it begins a variation.
    before: Vec<String>,
    comments: Vec<String>,
}

/// The first game in `text`, or else the start position.
pub fn read<G: BoardGame>(text: &str) -> Result<Record<G>> {
    // The page was told of any doubts when it opened the file.
    let lines = Lines::of_text("the game", text).on_warning(drop);
    match Reader::new(lines, Some(G::KIND)).next() {
        Some(game) => Ok(game?.replay()?),
        None => Ok(Record { tags: Tags::default(), start: G::start(), line: Line::default(), outcome: None }),
    }
}

impl Tree<Step> {
    pub fn of<G: BoardGame>(record: &Record<G>) -> Self {
        let (glyphs, before) = Default::default();
        let comments = record.line.comments.clone();
        let mut tree = Self {
            tags: record.tags.iter().map(|(name, value)| (name.to_owned(), value.to_owned())).collect(),
            start: Start::of(&record.start),
            number: record.start.first_move_number(),
            result: record.outcome,
            nodes: vec![Node { step: Step::to(&record.start), parent: 0, glyphs, before, comments }],
        };
        tree.add_line(&record.line, Vec::new(), 0, record.start);
        tree
    }

    fn add_line<G: BoardGame>(
        &mut self,
        line: &Line<G::Move>,
        mut before: Vec<String>,
        mut parent: usize,
        mut position: G,
    ) {
        for ply in &line.plies {
            let (remarks, variations): (Vec<_>, _) =
                ply.variations.iter().partition(|it| it.plies.is_empty());
            let remarks = remarks.into_iter().flat_map(|remark| &remark.comments);
            let place = self.nodes.len();
            self.nodes.push(Node {
                step: Step::of(&position, ply.mv),
                parent,
                glyphs: ply.glyphs.clone(),
                before: std::mem::take(&mut before),
                comments: ply.comments.iter().chain(remarks).cloned().collect(),
            });
            for variation in variations {
                self.add_line(variation, variation.comments.clone(), parent, position);
            }
            (parent, position) = (place, ply.played_in(&position));
        }
    }
}

impl Tree {
    pub fn record<G: BoardGame>(&self) -> Result<Record<G>> {
        let root = self.nodes.first().context("a tree needs a root")?;
        let mut children = vec![Vec::new(); self.nodes.len()];
        for (place, node) in self.nodes.iter().enumerate().skip(1) {
            ensure!(node.parent < place, "a move comes before the one that it answers");
            children[node.parent].push(place);
        }
        let start = self.start.position::<G>()?;
        let mut line = self.line(&children[0], &children, start)?;
        line.comments.splice(..0, root.comments.iter().cloned());
        let mut tags = Tags::default();
        self.tags.iter().for_each(|(name, value)| tags.push(name, value));
        Ok(Record { tags, start, line, outcome: self.result })
    }

    /// The line that starts with the first of `choices`. The others are its variations.
    fn line<'a, G: BoardGame>(
        &self,
        mut choices: &'a [usize],
        children: &'a [Vec<usize>],
        mut position: G,
    ) -> Result<Line<G::Move>> {
        let mut line = Line::<G::Move>::default();
        while let Some((&main, others)) = choices.split_first() {
            let node = &self.nodes[main];
            let earlier = line.plies.last_mut().map_or(&mut line.comments, |ply| &mut ply.comments);
            earlier.extend_from_slice(&node.before);
            let ply = line.plies.push_mut(read_ply(&position, &node.step.text)?);
            (ply.glyphs, ply.comments) = (node.glyphs.clone(), node.comments.clone());
            for other in others.chunks(1) {
                ply.variations.push(self.line(other, children, position)?);
            }
            (choices, position) = (&children[main], ply.played_in(&position));
        }
        Ok(line)
    }
}
