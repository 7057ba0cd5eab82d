//! Saved collectors: writing one, what it holds, and joining the reservoirs of several.

use core::marker::PhantomData;

use super::Collector;
use crate::abi::*;
use crate::memory::{long, output, Memory};
use crate::Result;

impl Collector<'_> {
    /// The number of bytes that [`Collector::save_into`] writes now.
    pub fn save_size(&self) -> Result<usize> {
        // SAFETY: the handle is live.
        output(|size| unsafe { evenly_collector_save_size(self.handle, size) })
    }

    /// Writes the state to the start of `bytes`. It holds neither a fixed model nor the kept rows.
    pub fn save_into(&self, bytes: &mut [u8]) -> Result<()> {
        // SAFETY: the length is the slice's.
        unsafe { evenly_collector_save(self.handle, bytes.as_mut_ptr().cast(), bytes.len()) }
    }

    /// The number of bytes that [`Collector::save_with_into`] writes now.
    pub fn save_with_size(&self, attachment_size: usize) -> Result<usize> {
        // SAFETY: the handle is live.
        output(|size| unsafe { evenly_collector_attach_size(self.handle, attachment_size, size) })
    }

    /// Writes the state with bytes of your own, such as the kept rows, under the same checksum.
    /// [`StateInfo`] gives them back; a loaded collector does not hold them.
    pub fn save_with_into(&self, attachment: &[u8], bytes: &mut [u8]) -> Result<()> {
        let (own, out) = (attachment.as_ptr().cast(), bytes.as_mut_ptr().cast());
        // SAFETY: the lengths are the slices'.
        unsafe { evenly_collector_attach(self.handle, own, attachment.len(), out, bytes.len()) }
    }
}

/// What can be told of a saved collector without loading it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct StateInfo<'s> {
    /// Whether it was saved with a fixed model, which loading then takes.
    pub needs_model: bool,
    /// Of the reservoir; 0 with a rate.
    pub slots: usize,
    /// What was saved with it; empty if nothing was.
    pub attachment: &'s [u8],
}

impl<'s> StateInfo<'s> {
    /// Checks and describes a collector's saved bytes.
    pub fn of(bytes: &'s [u8]) -> Result<Self> {
        // SAFETY: the length is the slice's.
        let info: RawStateInfo = output(|info| unsafe {
            evenly_state_describe(bytes.as_ptr().cast(), bytes.len(), info)
        })?;
        let attachment = match info.attachment_size {
            0 => &[],
            // SAFETY: it lies in `bytes`.
            size => unsafe { core::slice::from_raw_parts(info.attachment.0.cast(), size) },
        };
        Ok(Self { needs_model: info.needs_model != 0, slots: info.slots as usize, attachment })
    }
}

/// A collector's saved bytes, as [`merge_into`] takes them.
#[repr(transparent)]
#[derive(Clone, Copy, Debug)]
pub struct SavedState<'s>(RawSavedState, PhantomData<&'s [u8]>);

// SAFETY: it is a shared slice.
unsafe impl Send for SavedState<'_> {}
// SAFETY: as above.
unsafe impl Sync for SavedState<'_> {}

impl<'s> SavedState<'s> {
    /// Borrows the bytes.
    pub fn new(bytes: &'s [u8]) -> Self {
        Self(RawSavedState { bytes: bytes.as_ptr().cast(), byte_count: bytes.len() }, PhantomData)
    }
}

/// The scratch that [`merge_into`] needs to choose `keep` rows.
pub fn merge_size(states: &[SavedState], keep: usize) -> Result<usize> {
    let (first, count) = (states.as_ptr().cast(), long(states.len()));
    // SAFETY: each state is a borrowed slice.
    output(|size| unsafe { evenly_merge_size(first, count, long(keep), size) })
}

/// Fills `rows` with a choice of the rows in several saved reservoirs, by state and then by row, and
/// gives how many it wrote. An error's `row` is the place of the state at fault.
pub fn merge_into(
    states: &[SavedState],
    seed: u64,
    scratch: &mut [u8],
    rows: &mut [MergedRow],
) -> Result<usize> {
    merge_with(states, seed, Memory::borrowed(scratch), rows)
}

pub(super) fn merge_with(
    states: &[SavedState],
    seed: u64,
    scratch: Memory,
    rows: &mut [MergedRow],
) -> Result<usize> {
    let (first, count, keep) = (states.as_ptr().cast(), long(states.len()), long(rows.len()));
    // SAFETY: each state is a borrowed slice, and `rows` has room for `keep`.
    let kept: i64 = output(|kept| unsafe {
        evenly_merge(first, count, keep, seed, scratch.start, scratch.size, rows.as_mut_ptr(), kept)
    })?;
    Ok(kept as usize)
}
