//! Carries one tab's messages. Each request gets a thread, so that a search never holds up a move.

use std::sync::Arc;

use axum::extract::State;
use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::response::Response;
use diarch_core::board::{Session, UPLOAD_LIMIT};
use tokio::sync::mpsc;

use super::LocalHost;

/// An upload, and the line before it.
const MESSAGE_LIMIT: usize = UPLOAD_LIMIT + (1 << 16);
/// With so many replies unsent, the work waits for the page.
const BACKLOG: usize = 64;

pub async fn upgrade(State(host): State<Arc<LocalHost>>, upgrade: WebSocketUpgrade) -> Response {
    let upgrade = upgrade.max_message_size(MESSAGE_LIMIT).max_frame_size(MESSAGE_LIMIT);
    upgrade.on_upgrade(|socket| converse(socket, Session::new(host)))
}

async fn converse(mut socket: WebSocket, session: Arc<Session>) {
    let (sender, mut replies) = mpsc::channel::<String>(BACKLOG);
    loop {
        tokio::select! {
            message = socket.recv() => match message {
                Some(Ok(message @ (Message::Text(_) | Message::Binary(_)))) => {
                    let Some(job) = session.receive(message.into_data().into()) else { continue };
                    let sender = sender.clone();
                    tokio::task::spawn_blocking(move || job.run(|reply| _ = sender.blocking_send(reply)));
                }
                Some(Ok(_)) => {}
                Some(Err(_)) | None => break,
            },
            Some(reply) = replies.recv() => if socket.send(reply.into()).await.is_err() {
                break;
            },
        }
    }
    session.close();
}
