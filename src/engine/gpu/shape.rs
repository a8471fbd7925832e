//! How a pass is divided among invocations. What is best depends on the kind of adapter.

use std::fmt;

use crate::device::AdapterKind;

/// The two step kernels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kernel {
    /// `step_strips.wgsl`: an invocation streams a strip through a stage for each generation.
    Strips,
    /// `step_bands.wgsl`: a workgroup holds a strip in registers, and exchanges rows.
    Bands,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    pub kernel: Kernel,
    /// The most generations in a pass, up to 16. Deeper passes load and store less.
    pub depth: u32,
    /// Words across a strip: 1, 2, 4 or 8. Wider strips waste less on margins, but hold more.
    pub width: u32,
    /// Rows that an invocation works on at a time.
    pub rows: u32,
}

impl Shape {
    /// A CPU pays dearly for texture access and barriers, but its registers spill into cache.
    pub const SOFTWARE: Self = Self { kernel: Kernel::Strips, depth: 8, width: 8, rows: 2 };

    /// A GPU needs tens of thousands of invocations, each within about 128 registers.
    pub const HARDWARE: Self = Self { kernel: Kernel::Bands, depth: 16, width: 4, rows: 3 };

    pub fn for_adapter(kind: AdapterKind) -> Self {
        if kind == AdapterKind::Software { Self::SOFTWARE } else { Self::HARDWARE }
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kernel = if self.kernel == Kernel::Strips { "strips" } else { "bands" };
        write!(out, "{kernel} {}×{}×{}", self.depth, self.width, self.rows)
    }
}
