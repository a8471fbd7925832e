//! A stand-in for `libvulkan.so.1`, which is built alone as a shared library.
//!
//! It hands every call on to the library that `REAL_VULKAN` names, until the working folder has a
//! file `lose` or `skip`. That holds a number of submissions to let through. The next one loses the
//! device, or is reported done without being run, and the file is removed to show that it happened.

#![expect(unsafe_code, reason = "Vulkan is a C interface")]

use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::mem::transmute;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{LazyLock, OnceLock};

type Handle = *const c_void;
type Function = Option<unsafe extern "C" fn()>;
type Lookup = unsafe extern "C" fn(Handle, *const c_char) -> Function;
type Submit = unsafe extern "C" fn(Handle, u32, *const SubmitInfo, Handle) -> i32;
type WaitIdle = unsafe extern "C" fn(Handle) -> i32;

/// `VkSubmitInfo`, on a 64-bit machine.
#[repr(C)]
#[derive(Clone, Copy)]
struct SubmitInfo {
    waits: [u64; 5],
    command_buffers: u32,
    signals: [u64; 3],
}

const DEVICE_LOST: i32 = -4;

static DEVICE_LOOKUP: OnceLock<Lookup> = OnceLock::new();
static QUEUE: OnceLock<(Submit, WaitIdle)> = OnceLock::new();
static IS_LOST: AtomicBool = AtomicBool::new(false);

unsafe extern "C" {
    fn dlopen(path: *const c_char, flags: c_int) -> Handle;
    fn dlsym(library: Handle, name: *const c_char) -> Option<Lookup>;
}

fn is_due(file: &str) -> bool {
    let Some(left) = std::fs::read_to_string(file).ok().and_then(|text| text.parse::<u32>().ok())
    else {
        return false;
    };
    match left {
        0 => std::fs::remove_file(file).unwrap(),
        _ => std::fs::write(file, (left - 1).to_string()).unwrap(),
    }
    left == 0
}

unsafe extern "C" fn submit(queue: Handle, n: u32, infos: *const SubmitInfo, fence: Handle) -> i32 {
    let (real, wait_idle) = *QUEUE.get().unwrap();
    unsafe {
        if IS_LOST.load(SeqCst) || is_due("lose") {
            // A lost device runs nothing more, so its memory may be freed at once.
            wait_idle(queue);
            IS_LOST.store(true, SeqCst);
            DEVICE_LOST
        } else if n == 1 && is_due("skip") {
            real(queue, 1, &SubmitInfo { command_buffers: 0, ..*infos }, fence)
        } else {
            real(queue, n, infos, fence)
        }
    }
}

unsafe extern "C" fn device_lookup(device: Handle, name: *const c_char) -> Function {
    let real = DEVICE_LOOKUP.get().unwrap();
    unsafe {
        let found = real(device, name);
        if CStr::from_ptr(name) != c"vkQueueSubmit" {
            return found;
        }
        // Only a new device is asked this.
        IS_LOST.store(false, SeqCst);
        let wait_idle = transmute::<Function, WaitIdle>(real(device, c"vkQueueWaitIdle".as_ptr()));
        QUEUE.get_or_init(|| (transmute::<Function, Submit>(found), wait_idle));
        transmute::<Submit, Function>(submit)
    }
}

#[unsafe(export_name = "vkGetInstanceProcAddr")]
unsafe extern "C" fn instance_lookup(instance: Handle, name: *const c_char) -> Function {
    static REAL: LazyLock<Lookup> = LazyLock::new(|| {
        const RTLD_NOW: c_int = 2;
        let path = CString::new(std::env::var("REAL_VULKAN").unwrap()).unwrap();
        unsafe {
            dlsym(dlopen(path.as_ptr(), RTLD_NOW), c"vkGetInstanceProcAddr".as_ptr()).unwrap()
        }
    });
    unsafe {
        let found = REAL(instance, name);
        if found.is_none() || CStr::from_ptr(name) != c"vkGetDeviceProcAddr" {
            return found;
        }
        DEVICE_LOOKUP.get_or_init(|| transmute::<Function, Lookup>(found));
        transmute::<Lookup, Function>(device_lookup)
    }
}
