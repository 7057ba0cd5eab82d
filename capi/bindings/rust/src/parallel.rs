//! Threads: the library's pool, or the host's own parallel-for.

use core::ffi::c_void;
use core::marker::PhantomData;

use crate::abi::*;
use crate::memory::long;

pub(crate) type Task = unsafe extern "C" fn(argument: *mut c_void, index: i32);
pub(crate) type Run =
    unsafe extern "C" fn(context: *mut c_void, count: i32, task: Task, argument: *mut c_void);
/// A parallel-for on which a call may spread its work. Results do not depend on it.
#[derive(Clone, Copy, Debug)]
pub struct Parallel<'a> {
    raw: RawParallel,
    context: PhantomData<&'a ()>,
}

// SAFETY: the context is a `Sync` closure, or a pool, which several threads may use.
unsafe impl Send for Parallel<'_> {}
// SAFETY: as above.
unsafe impl Sync for Parallel<'_> {}

impl<'a> Parallel<'a> {
    /// The calling thread alone.
    pub const NONE: Self = Self {
        raw: RawParallel { run: None, context: core::ptr::null_mut(), threads: 1 },
        context: PhantomData,
    };

    /// Uses the host's threads, such as Rayon's. `count` never exceeds `threads`.
    ///
    /// # Safety
    /// `run(count, task)` calls `task(i)` exactly once for each `i` below `count`, and does not
    /// panic.
    pub unsafe fn from_fn<F>(threads: usize, run: &'a F) -> Self
    where
        F: Fn(usize, &(dyn Fn(usize) + Sync)) + Sync,
    {
        unsafe extern "C" fn forward<F: Fn(usize, &(dyn Fn(usize) + Sync))>(
            context: *mut c_void,
            count: i32,
            task: Task,
            argument: *mut c_void,
        ) {
            let argument = &crate::memory::Address(argument.cast_const());
            let run = &*context.cast::<F>();
            run(count as usize, &move |index| {
                let shared = *argument;
                task(shared.0.cast_mut(), index as i32)
            });
        }
        let raw = RawParallel {
            run: Some(forward::<F>),
            context: (run as *const F).cast_mut().cast(),
            threads: long(threads),
        };
        Self { raw, ..Self::NONE }
    }

    /// The most threads that it uses.
    pub fn threads(&self) -> usize {
        self.raw.threads as usize
    }

    pub(crate) fn raw(&self) -> *const RawParallel {
        self.raw.run.map_or(core::ptr::null(), |_| &self.raw)
    }
}

#[cfg(feature = "std")]
pub use pool::Pool;

#[cfg(feature = "std")]
mod pool {
    use super::*;
    use crate::memory::{int, Memory};
    use crate::Result;

    /// The library's own threads, which end when it is dropped.
    pub struct Pool {
        handle: *mut RawPool,
        parallel: Parallel<'static>,
        _memory: Memory<'static>,
    }

    // SAFETY: a call that finds the pool busy works alone.
    unsafe impl Send for Pool {}
    // SAFETY: as above.
    unsafe impl Sync for Pool {}

    impl Pool {
        /// Starts `threads - 1` threads; the caller's is the last.
        pub fn new(threads: usize) -> Result<Self> {
            let (mut handle, mut parallel) = (core::ptr::null_mut(), Parallel::NONE);
            let threads = int(threads);
            // SAFETY: the pool owns its memory until its threads have ended.
            unsafe {
                let memory = Memory::sized_by(|size| evenly_pool_size(threads, size))?;
                let raw = &mut parallel.raw;
                evenly_pool_init(threads, memory.start, memory.size, &mut handle, raw)?;
                Ok(Self { handle, parallel, _memory: memory })
            }
        }

        /// Steps a job until it is done, on a pool of its own.
        pub(crate) fn run(
            threads: usize,
            mut step: impl FnMut(Parallel) -> Result<Progress>,
        ) -> Result<()> {
            let pool = Self::new(threads)?;
            while !step(pool.parallel())?.is_done() {}
            Ok(())
        }

        /// What to hand to a call that takes threads.
        pub fn parallel(&self) -> Parallel<'_> {
            self.parallel
        }
    }

    impl Drop for Pool {
        fn drop(&mut self) {
            // SAFETY: every `Parallel` borrows the pool, so none is in use.
            unsafe { evenly_pool_destroy(self.handle) }
        }
    }
}
