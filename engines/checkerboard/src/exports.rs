//! The boundary with C.

use std::ffi::{CStr, c_char, c_int};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::AtomicI32;

use diarch_core::checkerboard::{
    self, Board, EngineCommand, GetMove, IsLegal, MoveRecord, TEXT_BYTES, board, clock,
};

use crate::{host, system};

/// The API promises more, but CheckerBoard passes only this many in places.
const REPLY_BYTES: usize = 256;

/// The exports have the API's signatures.
const _: (GetMove, IsLegal, EngineCommand) = (getmove, islegal, enginecommand);

/// A buffer of the host's for a C string.
struct TextBuffer {
    start: *mut c_char,
    capacity: usize,
}

// SAFETY: the search calls its observer, the only other writer, from one thread at a time.
unsafe impl Sync for TextBuffer {}

impl TextBuffer {
    /// # Safety
    ///
    /// `start` is null, or has room for `capacity` bytes for as long as the buffer lives.
    unsafe fn new(start: *mut c_char, capacity: usize) -> Self {
        Self { start, capacity }
    }

    /// Cuts `text` to fit. The terminator goes first, because the host reads without a lock.
    fn write(&self, text: &str) {
        let text = system::for_host(&text[..text.floor_char_boundary(self.capacity - 1)]);
        let length = text.len().min(self.capacity - 1);
        if !self.start.is_null() {
            // SAFETY: `length` is below the capacity that `new` was promised.
            unsafe {
                self.start.add(length).write_volatile(0);
                self.start.copy_from_nonoverlapping(text.as_ptr().cast(), length);
            }
        }
    }
}

fn without_panic<T>(body: impl FnOnce() -> Result<T, String>) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|_| Err("error inside diarch".into()))
}

/// # Safety
///
/// `place` is null or has room for a record, which need not be initialised.
unsafe fn write_record(place: *mut MoveRecord, record: MoveRecord) {
    if !place.is_null() {
        // SAFETY: by the caller's promise.
        unsafe { place.write(record) };
    }
}

/// Plays a move on `board`, and returns 0, 1 or 2 to claim a draw, a win or a loss, or else 3.
///
/// # Safety
///
/// Each pointer is null or valid for its type during the call, and `status` has room for 1,024 bytes.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn getmove(
    board: *mut Board,
    colour: c_int,
    max_time: f64,
    status: *mut c_char,
    play_now: *mut c_int,
    info: c_int,
    more_info: c_int,
    record: *mut MoveRecord,
) -> c_int {
    let never = AtomicI32::new(0);
    // SAFETY: by the caller's promise. The host raises the flag from another thread, hence the atomic.
    let (status, play_now) = unsafe {
        let play_now = if play_now.is_null() { &never } else { AtomicI32::from_ptr(play_now) };
        (TextBuffer::new(status, TEXT_BYTES), play_now)
    };
    let claim = without_panic(|| {
        // SAFETY: by the caller's promise. This is a copy, since the host draws its board meanwhile.
        let mut cells = unsafe { board.as_ref() }.copied().ok_or("error no board")?;
        let position = board::read(&cells, colour).map_err(|cause| format!("error {cause}"))?;
        let request = host::Request {
            position,
            limits: clock::limits(max_time, info, more_info),
            is_reset: clock::is_reset(info),
            play_now,
            show_status: &|text| status.write(text),
        };
        let answer = host::choose_move(request).map_err(|cause| format!("error {cause}"))?;
        if let Some(mv) = answer.mv {
            board::play(&mut cells, &position, mv);
            // SAFETY: by the caller's promise, and `board` was found not to be null.
            unsafe {
                board.write(cells);
                write_record(record, MoveRecord::new(&position, mv));
            }
        }
        Ok(answer.claim)
    });
    checkerboard::claim(claim.inspect_err(|message| status.write(message)).ok().flatten())
}

/// Returns 1 and fills `record` if a legal move goes from square `from` to square `to`, or else 0.
///
/// # Safety
///
/// Each pointer is null or valid for its type during the call.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn islegal(
    board: *const Board,
    colour: c_int,
    from: c_int,
    to: c_int,
    record: *mut MoveRecord,
) -> c_int {
    let found = without_panic(|| {
        // SAFETY: by the caller's promise.
        let position = board::read(unsafe { board.as_ref() }.ok_or("no board")?, colour)?;
        let mv = host::find_move(&position, from, to).ok_or("no such move")?;
        // SAFETY: by the caller's promise.
        unsafe { write_record(record, MoveRecord::new(&position, mv)) };
        Ok(())
    });
    found.is_ok().into()
}

/// Returns 1 if the command was obeyed, or else 0. Either way there is a reply.
///
/// # Safety
///
/// `command` is null or a C string, and `reply` is null or has room for 256 bytes.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn enginecommand(command: *const c_char, reply: *mut c_char) -> c_int {
    let outcome = without_panic(|| {
        // SAFETY: by the caller's promise.
        let command = if command.is_null() { c"" } else { unsafe { CStr::from_ptr(command) } };
        host::command(&system::from_host(command.to_bytes()))
    });
    let (Ok(text) | Err(text)) = &outcome;
    // SAFETY: by the caller's promise.
    unsafe { TextBuffer::new(reply, REPLY_BYTES) }.write(text);
    outcome.is_ok().into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_an_error() {
        assert_eq!(without_panic::<()>(|| panic!("on purpose")), Err("error inside diarch".into()));
    }

    #[test]
    fn long_text_is_cut_between_characters_and_terminated() {
        let mut bytes = [b'#'; 7];
        // SAFETY: the array outlives the buffer, and is longer than it.
        unsafe { TextBuffer::new(bytes.as_mut_ptr().cast(), 5) }.write("abcé");
        assert_eq!(&bytes, b"abc\0###");
    }
}
