//! A CheckerBoard library that knows one first move for each side, prints, and can be told to crash.

#![allow(unsafe_code)]

use std::ffi::{CStr, c_char};
use std::sync::atomic::{AtomicBool, Ordering};

static CRASHES: AtomicBool = AtomicBool::new(false);

fn write(buffer: &mut [u8; 256], text: &str) {
    buffer[..text.len()].copy_from_slice(text.as_bytes());
    buffer[text.len()] = 0;
}

#[unsafe(no_mangle)]
unsafe extern "system" fn enginecommand(command: *const c_char, reply: &mut [u8; 256]) -> i32 {
    // SAFETY: the host passes a string that ends in NUL.
    match unsafe { CStr::from_ptr(command) }.to_bytes() {
        b"set fault crash" => CRASHES.store(true, Ordering::Relaxed),
        b"name" => write(reply, "Stepper"),
        _ => return 0,
    }
    1
}

#[unsafe(no_mangle)]
extern "system" fn getmove(
    board: &mut [[i32; 8]; 8],
    colour: i32,
    seconds: f64,
    status: &mut [u8; 256],
    _play_now: *mut i32,
    _info: i32,
    _more_info: i32,
    _move: *mut i32,
) -> i32 {
    if cfg!(unix) {
        println!("move 1-1, perhaps");
    }
    // The host's warm-up search is shorter than this.
    if CRASHES.load(Ordering::Relaxed) && seconds > 1.0 {
        std::process::exit(9);
    }
    // Only in the host's lopsided positions is a side short of men. The score is Black's, as in KingsRow.
    let black_lead: i32 = board.as_flattened().iter().map(|piece| (piece >> 1 & 1) - (piece & 1)).sum();
    let (from, to) = if colour == 2 { ((0, 2), (1, 3)) } else { ((7, 5), (6, 4)) };
    board[to.0][to.1] = std::mem::take(&mut board[from.0][from.1]);
    write(status, &format!("depth 5/9/7.0  time 0.00s  value={}  nodes 345", 100 * black_lead - 12));
    3
}
