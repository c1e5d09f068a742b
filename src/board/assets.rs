//! The files of `web/`, embedded as they are written.

use axum::extract::Path;
use axum::http::{StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use diarch_core::record::GameKind;

macro_rules! embed {
    ($($path:literal)*) => {
        &[$(($path, include_str!(concat!("../../web/", $path)))),*]
    };
}

const FILES: &[(&str, &str)] = embed! {
    "icon.svg" "shared/board.js" "shared/dom.js" "shared/games.js" "shared/graph.js" "shared/move-list.js"
    "shared/pieces.js" "shared/review-panel.js" "shared/theme.css" "shared/tree.js" "shared/viewer.css"
    "shared/viewer.js" "app/app.css" "app/engine.js" "app/game-list.js" "app/library.js" "app/main.js"
    "app/messages.js" "app/move-input.js" "app/open-list.js" "app/socket.js" "app/stage.js" "app/storage.js"
    "app/study.js" "app/workspace.js" "modes/analyse.js" "modes/clocks.js" "modes/live-lines.js"
    "modes/new-game.js" "modes/play.js" "modes/player-summary.js" "modes/practise.js" "modes/puzzle-list.js"
    "modes/review.js" "modes/reviews.js" "modes/set-up.js"
};

/// The page's own addresses are relative, so its base puts the token into all of them.
pub fn page(token: &str, game: Option<GameKind>) -> Html<String> {
    let game = game.map(|game| format!("<meta name=\"game\" content={}>", serde_json::json!(game)));
    let head = format!("<base href=\"/{token}/\">{}", game.unwrap_or_default());
    Html(include_str!("../../web/index.html").replace("<base href=\"./\">", &head))
}

pub async fn file(Path((_token, path)): Path<(String, String)>) -> Response {
    let Some((_, text)) = FILES.iter().find(|(name, _)| *name == path) else {
        return StatusCode::NOT_FOUND.into_response();
    };
    let media_type = match path.rsplit('.').next() {
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    ([(header::CONTENT_TYPE, media_type)], *text).into_response()
}
