//! What the HTML reports share: the style and the board of `web/`, joined into one file.
//!
//! All text reaches a page as JSON, and the scripts insert it only as text.

mod replay;
mod review;

use serde::Serialize;

pub use self::replay::Replay;
pub use self::review::ReviewPage;

/// Each comes after those that it imports.
const MODULES: [&str; 10] = [
    include_str!("../../web/shared/dom.js"),
    include_str!("../../web/shared/games.js"),
    include_str!("../../web/shared/pieces.js"),
    include_str!("../../web/shared/board.js"),
    include_str!("../../web/shared/tree.js"),
    include_str!("../../web/shared/move-list.js"),
    include_str!("../../web/shared/viewer.js"),
    include_str!("../../web/shared/graph.js"),
    include_str!("../../web/shared/review-panel.js"),
    include_str!("../../web/reports/game-browser.js"),
];
const STYLE: &str = concat!(
    include_str!("../../web/shared/theme.css"),
    include_str!("../../web/shared/viewer.css"),
    include_str!("../../web/reports/report.css"),
);
/// Later games are not shown, or no browser would open the page.
pub const GAMES_SHOWN: usize = 10_000;

/// A page up to and including its heading.
pub fn head(title: &'static str) -> String {
    format!(include_str!("head.html"), title = title, style = STYLE)
}

/// JSON that cannot end the script element that holds it.
pub fn to_script(value: &impl Serialize) -> String {
    serde_json::json!(value).to_string().replace('<', "\\u003c")
}

/// The shared modules and a report's own as one module. So an import has to fit on a line, and no two of
/// them may have the same name at their top level.
pub fn script(own: &[&str]) -> String {
    let lines = MODULES.iter().chain(own).flat_map(|module| module.split_inclusive('\n'));
    lines.filter(|line| !line.starts_with("import ")).collect()
}
