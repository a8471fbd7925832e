//! The `lifeplus` program.

fn main() -> std::process::ExitCode {
    quieten_wayland();
    lifeplus::main()
}

/// Mesa looks for a Wayland display even when it is only to compute. Where `XDG_RUNTIME_DIR` is
/// unset, as on servers, libwayland then prints an "error" that is none. Given a folder that does
/// not exist, it finds no display just the same, and says nothing.
#[expect(unsafe_code)]
fn quieten_wayland() {
    if cfg!(target_os = "linux") && std::env::var_os("XDG_RUNTIME_DIR").is_none() {
        // SAFETY: this is the first thing that `main` does, so there is no other thread.
        unsafe { std::env::set_var("XDG_RUNTIME_DIR", "/nonexistent") };
    }
}
