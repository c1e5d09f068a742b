//! What the plug-in asks of the system: the code page of a host's text, and word of being unloaded.

use std::borrow::Cow;
use std::ffi::c_int;

use encoding_rs::{Encoding, WINDOWS_1252};

#[cfg(windows)]
fn ansi_code_page() -> &'static Encoding {
    // SAFETY: this is its signature, and it only returns a number.
    #[link(name = "kernel32")]
    unsafe extern "system" {
        safe fn GetACP() -> u32;
    }
    codepage::to_encoding(GetACP() as u16).unwrap_or(WINDOWS_1252)
}

#[cfg(not(windows))]
fn ansi_code_page() -> &'static Encoding {
    WINDOWS_1252
}

/// CheckerBoard writes in Windows's ANSI code page, and other hosts in UTF-8.
pub fn from_host(bytes: &[u8]) -> Cow<'_, str> {
    str::from_utf8(bytes)
        .map_or_else(|_| ansi_code_page().decode_without_bom_handling(bytes).0, Cow::Borrowed)
}

/// On Windows, a reply is in the ANSI code page if that has its characters.
pub fn for_host(text: &str) -> Cow<'_, [u8]> {
    match ansi_code_page().encode(text) {
        (bytes, _, false) if cfg!(windows) => bytes,
        _ => text.as_bytes().into(),
    }
}

/// Has `handler` called when the library is unloaded, or else when the process ends.
pub fn on_unload(handler: extern "C" fn()) {
    // SAFETY: this is its signature. A library's C runtime calls the handler before the library's code goes.
    unsafe extern "C" {
        safe fn atexit(handler: extern "C" fn()) -> c_int;
    }
    atexit(handler);
}
