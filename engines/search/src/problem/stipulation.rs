//! What a composed problem demands, such as `#3` or `ser-h=9`.

use std::fmt;
use std::str::FromStr;

use crate::notation::NotationError;
use crate::rules::Side;

/// The plies of the longest help play then fit in a byte.
const MOST_MOVES: u32 = 127;

/// How the play has to end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    Mate,
    Stalemate,
}

/// Who moves, and who wants the goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Genre {
    /// The first side reaches the goal against any defence.
    Direct,
    /// The first side forces the other to reach it.
    Selfplay,
    /// The same, and either side must reach it in one move when it can.
    Reflex,
    /// Both sides work together.
    Help,
    /// The first side makes all the moves.
    Series,
    /// The first side makes its moves, and then the other reaches the goal in one.
    SeriesHelp,
    /// The first side makes its moves, and then the other can't avoid reaching the goal.
    SeriesSelf,
}

const PREFIXES: [(Genre, &str); 7] = [
    (Genre::Direct, ""),
    (Genre::Selfplay, "s"),
    (Genre::Reflex, "r"),
    (Genre::Help, "h"),
    (Genre::Series, "ser-"),
    (Genre::SeriesHelp, "ser-h"),
    (Genre::SeriesSelf, "ser-s"),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stipulation {
    pub genre: Genre,
    pub goal: Goal,
    pub moves: u32,
    /// In help play: the side that reaches the goal has one more move, and starts.
    pub has_half_move: bool,
    /// Written `*`: the play if the first side could pass is wanted too.
    pub has_set_play: bool,
}

impl Stipulation {
    pub fn directmate(moves: u32) -> Self {
        Self { genre: Genre::Direct, goal: Goal::Mate, moves, has_half_move: false, has_set_play: false }
    }

    pub fn is_directmate(&self) -> bool {
        (self.genre, self.goal) == (Genre::Direct, Goal::Mate)
    }

    /// Whether one side resists. A solution is then a tree, and otherwise a line.
    pub fn has_defence(&self) -> bool {
        matches!(self.genre, Genre::Direct | Genre::Selfplay | Genre::Reflex)
    }

    #[inline(always)]
    pub fn is_series(&self) -> bool {
        matches!(self.genre, Genre::Series | Genre::SeriesHelp | Genre::SeriesSelf)
    }

    /// Who starts by convention.
    pub fn usual_starter(&self) -> Side {
        let is_helped = matches!(self.genre, Genre::Help | Genre::SeriesHelp);
        if is_helped && !self.has_half_move { Side::Second } else { Side::First }
    }

    /// Where nobody resists, the plies of a solution of full length.
    pub fn plies(&self) -> u32 {
        match self.genre {
            Genre::Help => 2 * self.moves + u32::from(self.has_half_move),
            Genre::SeriesHelp => self.moves + 1,
            _ => self.moves,
        }
    }

    /// Whether the same side moves again after a move made with `plies` to go.
    #[inline(always)]
    pub fn moves_again(&self, plies: u32) -> bool {
        self.is_series() && plies > 1 + u32::from(self.genre == Genre::SeriesHelp)
    }
}

impl FromStr for Stipulation {
    type Err = NotationError;

    fn from_str(text: &str) -> Result<Self, NotationError> {
        read(text).map_err(|cause| NotationError(format!("the stipulation '{}' {cause}", text.trim())))
    }
}

fn read(text: &str) -> Result<Stipulation, String> {
    let compact = text.to_lowercase().replace(|c: char| c.is_whitespace() || "-–".contains(c), "");
    let compact =
        compact.replace(['‡', '≠'], "#").replace('½', ".5").replace(',', ".").replace("ser.", "ser");
    let unreadable = || "is not one like #3, =2, h#2.5, s#4, r#2 or ser-h#9".to_owned();
    let (prefix, length) = compact.split_once(['#', '=']).ok_or_else(unreadable)?;
    let is_written = |(_, own): &&(Genre, &str)| own.replace('-', "") == prefix;
    let &(genre, _) = PREFIXES.iter().find(is_written).ok_or_else(unreadable)?;
    let goal = if compact[prefix.len()..].starts_with('#') { Goal::Mate } else { Goal::Stalemate };
    let number = length.trim_end_matches('*');
    let (whole, fraction) = number.split_once('.').unwrap_or((number, "0"));
    if whole.is_empty() || !whole.bytes().all(|byte| byte.is_ascii_digit()) || !["0", "5"].contains(&fraction)
    {
        return Err(unreadable());
    }
    let (moves, has_half_move) = (whole.parse().unwrap_or(u32::MAX), fraction == "5");
    if has_half_move && genre != Genre::Help {
        Err("has a half move, which only help play can have".to_owned())
    } else if moves > MOST_MOVES || moves == 0 && !has_half_move {
        Err(format!("must have from 1 to {MOST_MOVES} moves"))
    } else {
        Ok(Stipulation { genre, goal, moves, has_half_move, has_set_play: number != length })
    }
}

impl fmt::Display for Stipulation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let prefix = PREFIXES.iter().find(|(genre, _)| *genre == self.genre).map_or("", |(_, prefix)| prefix);
        let goal = if self.goal == Goal::Mate { '#' } else { '=' };
        let half = if self.has_half_move { ".5" } else { "" };
        f.pad(&format!("{prefix}{goal}{}{half}{}", self.moves, if self.has_set_play { "*" } else { "" }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stipulations_are_read_as_people_write_them() {
        let written = |text: &str| text.parse::<Stipulation>().map(|it| it.to_string());
        for text in
            ["#3", "=2", "h#2.5", "h=3", "s#4", "r=2", "ser-#8", "ser-h#9", "ser-s=4", "h#2*", "h#0.5"]
        {
            assert_eq!(written(text).as_deref(), Ok(text));
        }
        for (text, meant) in [("H # 2,5", "h#2.5"), ("Ser.H‡9", "ser-h#9"), ("h#2½", "h#2.5")] {
            assert_eq!(written(text).as_deref(), Ok(meant));
        }
        for text in ["", "#", "#0", "#2.5", "h#2.3", "hs#3", "##2", "#128", "#99999999999", "#+2", "win"] {
            assert!(written(text).unwrap_err().0.contains(&format!("'{text}'")), "{text}");
        }
    }
}
