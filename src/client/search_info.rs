//! What an engine reports of its search.

use std::str::SplitAsciiWhitespace;
use std::time::Duration;

use diarch_core::analysis::Score;

/// The latest that an engine has said about its search.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SearchInfo {
    pub score: Option<Score>,
    /// Whether `score` is exact, and so stands against a later bound.
    is_exact: bool,
    /// The depth of the line that gave the score.
    pub depth: Option<u32>,
    pub selective_depth: Option<u32>,
    pub nodes: Option<u64>,
    /// By the engine's own clock.
    pub time: Option<Duration>,
    pub hash_full: Option<u32>,
    pub tablebase_hits: Option<u64>,
    pub line: String,
    /// Each change of the line's first move, with the nodes searched by then.
    pub choices: Vec<(u64, String)>,
}

impl SearchInfo {
    /// Takes in the fields of a UCI `info` line or a text-protocol `status` line.
    pub(super) fn update(&mut self, mut words: SplitAsciiWhitespace) {
        fn number<T: std::str::FromStr>(words: &mut SplitAsciiWhitespace) -> Option<T> {
            words.next()?.parse().ok()
        }
        let (mut score, mut depth, mut selective_depth, mut is_exact) = (None, None, None, true);
        while let Some(word) = words.next() {
            match word {
                "string" => return,
                "multipv" | "rank" if number(&mut words) != Some(1) => return,
                "depth" => depth = number(&mut words),
                "seldepth" => selective_depth = number(&mut words),
                "nodes" => self.nodes = number(&mut words),
                "time" => self.time = number(&mut words).map(Duration::from_millis),
                "hashfull" => self.hash_full = number(&mut words),
                "tbhits" => self.tablebase_hits = number(&mut words),
                "lowerbound" | "upperbound" => is_exact = false,
                "score" => {
                    score = match words.next() {
                        Some("cp") => number(&mut words).map(Score::Cp),
                        Some("mate") => number(&mut words).map(Score::Mate),
                        bare => bare.and_then(|value| value.parse().ok()).map(Score::Cp),
                    }
                }
                "pv" => break,
                _ => {}
            }
        }
        if score.is_some() && (is_exact || !self.is_exact) {
            (self.score, self.is_exact) = (score, is_exact);
            (self.depth, self.selective_depth) = (depth.or(self.depth), selective_depth);
            self.take_line(words);
        } else if self.score.is_none() {
            self.depth = depth.or(self.depth);
        }
    }

    pub(super) fn take_line<'a>(&mut self, moves: impl Iterator<Item = &'a str>) {
        self.line.clear();
        self.line.extend(moves.flat_map(|word| [word, " "]));
        self.line.pop();
        let choice = self.line.split(' ').next().unwrap_or_default();
        if self.choices.last().is_none_or(|(_, last)| last != choice) {
            self.choices.push((self.nodes.unwrap_or(0), choice.to_owned()));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn thought_after(lines: &[&str]) -> SearchInfo {
        let mut info = SearchInfo::default();
        lines.iter().for_each(|line| info.update(line.split_ascii_whitespace()));
        info
    }

    #[test]
    fn the_last_exact_score_of_the_first_line_stands() {
        let info = thought_after(&[
            "depth 6 seldepth 9 multipv 1 score cp 52 nodes 111 pv e2e4 e7e5",
            "depth 6 multipv 2 score cp 10 nodes 111 pv d2d4",
            "depth 7 score cp 44 upperbound nodes 300 pv g1f3",
            "string depth 99 score mate 1",
        ]);
        assert_eq!((info.score, info.depth, info.nodes), (Some(Score::Cp(52)), Some(6), Some(300)));
        assert_eq!(info.line, "e2e4 e7e5");
    }

    #[test]
    fn bounds_mates_and_bare_scores_are_read() {
        assert_eq!(thought_after(&["score cp 9 lowerbound"]).score, Some(Score::Cp(9)));
        assert_eq!(thought_after(&["depth 3 score mate -2"]).score, Some(Score::Mate(-2)));
        assert_eq!(thought_after(&["depth 3 score -14 nodes 5"]).score, Some(Score::Cp(-14)));
        assert_eq!(thought_after(&["depth x score cp"]), SearchInfo::default());
    }
}
