//! Keeps other sites and other users out.
//!
//! The token stops whoever has not seen the address. `Host` stops a site that points its own name at this
//! machine, and `Origin` stops a page elsewhere, which a browser would let open a WebSocket here.

use std::sync::Arc;

use anyhow::Result;
use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::http::header::{self, HeaderName, HeaderValue};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

const REFUSAL: &str = "Refused. Open the address that `diarch board` printed: it changes at each start.\n";

const HEADERS: [(HeaderName, &str); 4] = [
    (header::CONTENT_SECURITY_POLICY, "default-src 'self'; base-uri 'self'; frame-ancestors 'none'"),
    (header::REFERRER_POLICY, "no-referrer"),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::CACHE_CONTROL, "no-store"),
];

pub struct Guard {
    port: u16,
    token: String,
}

impl Guard {
    pub fn new(port: u16) -> Result<Self> {
        Ok(Self { port, token: format!("{:016x}{:016x}", getrandom::u64()?, getrandom::u64()?) })
    }

    pub fn token(&self) -> &str {
        &self.token
    }

    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}/?token={}", self.port, self.token)
    }

    fn admits(&self, request: &Request) -> bool {
        let values =
            |name| request.headers().get_all(name).into_iter().map(|it| it.to_str().unwrap_or_default());
        let is_own_origin =
            |origin: &str| origin.strip_prefix("http://").is_some_and(|it| self.is_own_host(it));
        values(header::HOST).map(|host| self.is_own_host(host)).eq([true])
            && values(header::ORIGIN).all(is_own_origin)
            && token_of(request).is_some_and(|token| self.is_token(token))
    }

    fn is_own_host(&self, host: &str) -> bool {
        let (name, port) = host.split_once(':').unwrap_or((host, "80"));
        ["127.0.0.1", "localhost"].contains(&name) && port.parse() == Ok(self.port)
    }

    /// Takes as long wherever the first difference is.
    fn is_token(&self, text: &str) -> bool {
        let differences = text.bytes().zip(self.token.bytes()).fold(0, |all, (a, b)| all | (a ^ b));
        text.len() == self.token.len() && differences == 0
    }
}

/// The page has it in its query, and all that the page loads has it as its first folder.
fn token_of(request: &Request) -> Option<&str> {
    match request.uri().path() {
        "/" => request.uri().query()?.split('&').find_map(|pair| pair.strip_prefix("token=")),
        path => path.split('/').nth(1),
    }
}

pub async fn admit(State(guard): State<Arc<Guard>>, request: Request, next: Next) -> Response {
    if !guard.admits(&request) {
        return (StatusCode::FORBIDDEN, REFUSAL).into_response();
    }
    let mut response = next.run(request).await;
    response.headers_mut().extend(HEADERS.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}
