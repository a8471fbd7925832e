//! The `lifeplus` program.

use std::alloc::{GlobalAlloc, Layout, System};

/// The system's allocator, except that a failed allocation exits with status 3 instead of aborting.
struct Allocator;

#[global_allocator]
static ALLOCATOR: Allocator = Allocator;

fn granted(memory: *mut u8) -> *mut u8 {
    if memory.is_null() { lifeplus::out_of_memory() } else { memory }
}

// SAFETY: every call goes to `System` with the same arguments.
#[expect(unsafe_code)]
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        granted(unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        granted(unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, memory: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        granted(unsafe { System.realloc(memory, layout, size) })
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        unsafe { System.dealloc(memory, layout) }
    }
}

fn main() -> std::process::ExitCode {
    quieten_wayland();
    lifeplus::main()
}

/// Mesa looks for a Wayland display even for compute work. If `XDG_RUNTIME_DIR` is unset, as on servers, libwayland
/// then prints a spurious error. Given a folder that does not exist, it silently finds no display.
#[expect(unsafe_code)]
fn quieten_wayland() {
    if cfg!(target_os = "linux") && std::env::var_os("XDG_RUNTIME_DIR").is_none() {
        // SAFETY: this is the first thing that `main` does, so there is no other thread.
        unsafe { std::env::set_var("XDG_RUNTIME_DIR", "/nonexistent") };
    }
}
