//! The local server of `diarch board`. It serves the page, and carries its messages to a session of the core.

mod assets;
mod guard;
mod host;
mod socket;

use std::io::ErrorKind;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;

use anyhow::{Context, Result};
use axum::routing::get;
use axum::serve::ListenerExt;
use axum::{Router, middleware};
use diarch_core::record::GameKind;
use diarch_search::STACK_BYTES;

use self::guard::Guard;
pub use self::host::LocalHost;
use crate::stdout::notify;

/// A browser keeps what a page stores under its port, so the port has to be the same next time.
const USUAL_PORT: u16 = 7464;

pub struct Server {
    listener: TcpListener,
    guard: Arc<Guard>,
}

impl Server {
    pub fn bind(port: Option<u16>) -> Result<Self> {
        let wanted = port.unwrap_or(USUAL_PORT);
        let listener = match TcpListener::bind((Ipv4Addr::LOCALHOST, wanted)) {
            Err(error) if error.kind() == ErrorKind::AddrInUse && port.is_none() => {
                notify(&format!(
                    "Port {wanted} is taken, so this board will not show the games kept under it."
                ));
                TcpListener::bind((Ipv4Addr::LOCALHOST, 0))
            }
            bound => bound,
        };
        let listener = listener.with_context(|| format!("cannot listen on port {wanted}"))?;
        Ok(Self { guard: Arc::new(Guard::new(listener.local_addr()?.port())?), listener })
    }

    pub fn address(&self) -> String {
        self.guard.address()
    }

    /// Until the program is ended. The page starts with `game`, if there is one.
    pub fn serve(self, host: LocalHost, game: Option<GameKind>) -> Result<()> {
        let page = assets::page(self.guard.token(), game);
        let router = Router::new()
            .route("/", get(|| async { page }))
            .route("/{token}/socket", get(socket::upgrade))
            .route("/{token}/{*path}", get(assets::file))
            .layer(middleware::from_fn_with_state(self.guard, guard::admit))
            .with_state(Arc::new(host));
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .thread_stack_size(STACK_BYTES)
            .build()?;
        self.listener.set_nonblocking(true)?;
        runtime.block_on(async {
            // Small messages must not wait for one another.
            let listener =
                tokio::net::TcpListener::from_std(self.listener)?.tap_io(|it| _ = it.set_nodelay(true));
            Ok(axum::serve(listener, router).await?)
        })
    }
}
