//! Estimating gamma from a second set of rows, in bounded steps.

use core::marker::PhantomData;

use crate::abi::*;
use crate::memory::{long, optional, output, Memory};
use crate::{Matrix, Parallel, Pool, Result};

/// An estimate of `KL(compared || rows)` in progress: the gamma at which [`assess`](super::assess),
/// on the losses and weights of `rows`, covers the compared set.
pub struct Comparison<'a> {
    handle: *mut RawComparison,
    _memory: Memory<'static>,
    inputs: PhantomData<(Matrix<'a>, &'a [f64])>,
}

// SAFETY: the job owns its memory, and only `&mut self` writes to it.
unsafe impl Send for Comparison<'_> {}
// SAFETY: as above.
unsafe impl Sync for Comparison<'_> {}

impl<'a> Comparison<'a> {
    /// Starts on two sets with the same columns. `weights` has one for each of `rows`. At most
    /// `max_rows` are drawn from the two together; time grows as its square.
    pub fn new(
        rows: Matrix<'a>,
        weights: Option<&'a [f64]>,
        compared: Matrix<'a>,
        max_rows: Option<usize>,
        seed: u64,
    ) -> Result<Self> {
        let weights = optional("weights", weights, rows.rows())?;
        let (rows, compared, most) = (&rows.raw, &compared.raw, max_rows.map_or(0, long));
        let mut handle = core::ptr::null_mut();
        // SAFETY: the structs are copied, and their numbers live for `'a`.
        let memory = unsafe {
            let memory =
                Memory::sized_by(|size| evenly_comparison_size(rows, compared, most, size))?;
            let Memory { start, size, .. } = memory;
            evenly_comparison_init(rows, weights, compared, most, seed, start, size, &mut handle)?;
            memory
        };
        Ok(Self { handle, _memory: memory, inputs: PhantomData })
    }

    /// Does a bounded piece of the work. Call it until [`Progress::is_done`].
    pub fn step(&mut self, parallel: Parallel) -> Result<Progress> {
        // SAFETY: the handle is live, and not shared.
        output(|progress| unsafe { evenly_comparison_step(self.handle, parallel.raw(), progress) })
    }

    /// Runs the steps that are left.
    pub fn finish(mut self, threads: usize) -> Result<Self> {
        Pool::run(threads, |parallel| self.step(parallel))?;
        Ok(self)
    }

    /// The result, which errs low. It is infinite if the compared set has rows where `rows` has none.
    pub fn estimate(&self) -> Result<GammaEstimate> {
        // SAFETY: the handle is live.
        output(|estimate| unsafe { evenly_comparison_describe(self.handle, estimate) })
    }
}

/// Runs a [`Comparison`] on the calling thread.
pub fn estimate_gamma(
    rows: Matrix,
    weights: Option<&[f64]>,
    compared: Matrix,
    seed: u64,
) -> Result<GammaEstimate> {
    Comparison::new(rows, weights, compared, None, seed)?.finish(1)?.estimate()
}
