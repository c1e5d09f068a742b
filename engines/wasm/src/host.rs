//! The imports and the exports, behind safe functions.

use std::alloc::{Layout, alloc};

mod imports {
    // SAFETY: the host touches no memory but the bytes that it is pointed to.
    #[link(wasm_import_module = "host")]
    unsafe extern "C" {
        /// Waits for a message, and gives its length, or -1 once the input has ended.
        pub safe fn receive() -> isize;
        /// Drops the messages that wait, and any later ones.
        pub safe fn close_input();
        pub fn copy_reply(target: *mut u8);
        pub fn send(text: *const u8, length: usize);
        /// Has [`super::run_task`] called with this, on another stack.
        pub fn spawn(task: *mut ());
        pub safe fn random() -> u32;
        /// Ends every task, with this as the cause.
        pub fn fail(text: *const u8, length: usize);
    }
}

pub use self::imports::close_input;

type Task = Box<dyn FnOnce()>;

/// The next message, unless the input has ended.
pub fn receive() -> Option<Vec<u8>> {
    let mut message = vec![0; usize::try_from(imports::receive()).ok()?];
    // SAFETY: there is room for the length that the host has just given.
    unsafe { imports::copy_reply(message.as_mut_ptr()) };
    Some(message)
}

pub fn send(text: &str) {
    // SAFETY: the host reads the text, and nothing beyond it.
    unsafe { imports::send(text.as_ptr(), text.len()) }
}

pub fn spawn(task: impl FnOnce() + 'static) {
    let task: Box<Task> = Box::new(Box::new(task));
    // SAFETY: the host hands the pointer back once, which is what `run_task` needs.
    unsafe { imports::spawn(Box::into_raw(task).cast()) }
}

fn fail(cause: &str) {
    // SAFETY: as in `send`.
    unsafe { imports::fail(cause.as_ptr(), cause.len()) }
}

/// Runs the first task if `task` is null. The program ends when its last task does.
///
/// # Safety
///
/// Any other pointer must come from [`spawn`], and be run only once.
#[unsafe(no_mangle)]
unsafe extern "C" fn run_task(task: *mut Task) {
    if !task.is_null() {
        // SAFETY: the caller vouches that this is a box that `spawn` gave away.
        return unsafe { Box::from_raw(task) }();
    }
    std::panic::set_hook(Box::new(|panic| fail(&format!("diarch met a fault of its own: {panic}"))));
    fastrand::seed(imports::random().into());
    if let Err(error) = crate::run(&receive().unwrap_or_default()) {
        fail(&format!("{error:#}"));
    }
}

/// Memory for a task's stack, which is never freed. It is null if there is none.
#[unsafe(no_mangle)]
extern "C" fn allocate_stack(bytes: usize) -> *mut u8 {
    // SAFETY: the size is not zero.
    Layout::from_size_align(bytes.max(1), 4096)
        .map_or(std::ptr::null_mut(), |layout| unsafe { alloc(layout) })
}
