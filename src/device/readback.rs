//! Reads results back from the GPU, and confirms that the work behind them ran.

use std::future::poll_fn;
use std::sync::{Arc, OnceLock};
use std::task::{Poll, Waker};

use parking_lot::Mutex;

use super::Gpu;
use super::buffer_pool::BufferPool;
use crate::fault::{Fault, Result};

/// A buffer that is mapped once the commands that fill it have run.
#[derive(Clone)]
pub struct Readback {
    mapping: Arc<Mapping>,
    /// The bytes of each row that are wanted, and the bytes from one row to the next.
    row: usize,
    pitch: usize,
}

struct Mapping {
    buffer: wgpu::Buffer,
    bytes: u64,
    buffer_pool: BufferPool,
    outcome: OnceLock<Result<(), wgpu::BufferAsyncError>>,
    waker: Mutex<Option<Waker>>,
}

/// A handle on a submission, for confirming that it ran.
///
/// A driver may skip commands and yet report them done. So every compute pass ends by adding one to
/// a counter on the GPU, and every submission by sending the counter back. If it then equals the
/// number of passes that the host has submitted, this submission has run, and so have all before it.
#[derive(Clone)]
pub struct Receipt {
    pub(super) gpu: Gpu,
    pub(super) submission: wgpu::SubmissionIndex,
    pub(super) counter: Readback,
    pub(super) passes: u32,
}

impl Readback {
    pub(super) fn new(
        gpu: &Gpu,
        encoder: &wgpu::CommandEncoder,
        rows: usize,
        row: usize,
        pitch: usize,
    ) -> Self {
        let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
        let bytes = (rows * pitch) as u64;
        let mapping = Arc::new(Mapping {
            buffer: gpu.pooled_buffer(bytes, usage),
            bytes,
            buffer_pool: gpu.shared.buffer_pool.clone(),
            outcome: OnceLock::new(),
            waker: Mutex::default(),
        });
        let (buffer, awaited) = (&mapping.buffer, Arc::clone(&mapping));
        encoder.map_buffer_on_submit(buffer, wgpu::MapMode::Read, ..bytes, move |outcome| {
            awaited.outcome.get_or_init(|| outcome);
            awaited.waker.lock().take().into_iter().for_each(Waker::wake);
        });
        Self { mapping, row, pitch }
    }

    pub(super) fn buffer(&self) -> &wgpu::Buffer {
        &self.mapping.buffer
    }
}

impl Drop for Mapping {
    fn drop(&mut self) {
        if self.outcome.get().is_some_and(Result::is_ok) {
            self.buffer.unmap();
            self.buffer_pool.keep(self.buffer.clone());
        }
    }
}

impl Receipt {
    /// Whether [`Self::confirm`] would return at once.
    pub fn has_ended(&self) -> bool {
        self.gpu.poll(wgpu::PollType::Poll);
        self.counter.mapping.outcome.get().is_some() || self.gpu.check().is_err()
    }

    /// Waits until this submission and all before it are known to have run.
    pub async fn confirm(&self) -> Result<()> {
        if self.mapped::<u32>(&self.counter).await? != [self.passes] {
            self.gpu.fail("the GPU failed: its driver skipped some work and reported it done");
        }
        self.gpu.check()
    }

    /// What the submission has put in one of its read-backs.
    pub async fn collect<T: bytemuck::Pod>(&self, readback: &Readback) -> Result<Vec<T>> {
        self.confirm().await?;
        self.mapped(readback).await
    }

    async fn mapped<T: bytemuck::Pod>(&self, readback: &Readback) -> Result<Vec<T>> {
        let Readback { mapping, row, pitch } = readback;
        let outcome = poll_fn(|context| {
            *mapping.waker.lock() = Some(context.waker().clone());
            if mapping.outcome.get().is_none() {
                self.gpu.poll(wgpu::PollType::Poll);
            }
            self.gpu.check()?;
            let Some(outcome) = mapping.outcome.get() else {
                #[cfg(not(target_family = "wasm"))]
                super::blocking::await_submission(&self.gpu, &self.submission);
                // WebGPU calls back, but WebGL has to be asked again.
                #[cfg(target_family = "wasm")]
                if !self.gpu.can_compute() {
                    crate::host::wake_after(std::time::Duration::from_millis(1), context.waker());
                }
                return Poll::Pending;
            };
            Poll::Ready(outcome.clone().map_err(unreadable))
        });
        outcome.await?;
        let bytes = mapping.buffer.get_mapped_range(..mapping.bytes).map_err(unreadable)?;
        let rows: Vec<&[T]> =
            bytes.chunks(*pitch).map(|padded| bytemuck::cast_slice(&padded[..*row])).collect();
        Ok(rows.concat())
    }
}

fn unreadable(cause: impl std::error::Error) -> Fault {
    Fault::gpu_failed(format!("cannot read from the GPU: {cause}"))
}
