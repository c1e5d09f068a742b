//! Reads a library's status line, which is free text but has customary labels.

pub struct Status {
    pub score: Option<i64>,
    depth: Option<i64>,
    nodes: Option<i64>,
}

impl Status {
    pub fn read(line: &str) -> Self {
        let line = line.to_ascii_lowercase();
        let number = |label| number_after(&line, label);
        let score = ["value", "score", "eval"].into_iter().find_map(number);
        Self { score, depth: number("depth"), nodes: number("nodes") }
    }

    /// As in the text protocol's `status`. `sign` makes the score the mover's.
    pub fn fields(&self, sign: i64) -> String {
        let score = self.score.map(|score| score.saturating_mul(sign));
        let fields = [("depth", self.depth), ("score", score), ("nodes", self.nodes)];
        fields.into_iter().filter_map(|(name, value)| Some(format!(" {name} {}", value?))).collect()
    }
}

/// GuiNN counts nodes in thousands and millions, as in `1.25 Mn`.
fn number_after(line: &str, label: &str) -> Option<i64> {
    let rest = line.split_once(label)?.1.trim_start_matches([' ', ':', '=', '<', '>']);
    let end = rest.find(|c: char| !c.is_ascii_digit() && !"+-.".contains(c)).unwrap_or(rest.len());
    let unit = match rest[end..].split_whitespace().next() {
        Some("kn") => 1e3,
        Some("mn") => 1e6,
        _ => 1.0,
    };
    Some((rest[..end].parse::<f64>().ok()? * unit).round() as i64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn status_lines_are_translated() {
        let cake = "depth 15/46/21.3 time 0.59s value>-12 nodes 2341970 3982kN/s pv 11-15";
        let guinn =
            ":-)  Eval: 52  Depth: 9/31 (1/7)  Move: 11-15  Speed 3000 KN/s  Nodes: 1.15 Mn (db: 0 n)";
        for (line, sign, fields) in [
            (cake, 1, " depth 15 score -12 nodes 2341970"),
            (guinn, -1, " depth 9 score -52 nodes 1150000"),
            ("Nodes: 312.40 kn", 1, " nodes 312400"),
            ("book move", 1, ""),
        ] {
            assert_eq!(Status::read(line).fields(sign), fields);
        }
    }
}
