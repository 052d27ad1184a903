//! The one way from the library to the world outside it.

mod allocator;
#[cfg(feature = "native")]
pub mod native;

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

#[cfg(feature = "cli")]
pub use allocator::on_refusal;
pub use allocator::{Allocator, handling_refusal};

/// What a session may use of the world: files, time, memory, threads, randomness, and someone to talk to.
///
/// Each method's default does without, so a host implements only what it offers.
///
/// ```
/// use cgt_lang::{Host, Session};
/// use std::{io, path::Path};
///
/// struct OneFile;
///
/// impl Host for OneFile {
///     fn read(&self, path: &Path, _: u64) -> io::Result<Vec<u8>> {
///         if path == Path::new("g.cgt") { Ok("G = {1|0}".into()) } else { Err(io::ErrorKind::NotFound.into()) }
///     }
/// }
///
/// let mut session = Session::with_host(OneFile);
/// assert_eq!(session.evaluate("import \"g.cgt\"; G + G")?, ["1"]);
/// assert!(session.evaluate("save(G, \"g.cgt\")").is_err());
/// # Ok::<(), cgt_lang::Error>(())
/// ```
#[allow(unused_variables)]
pub trait Host: Send + Sync + 'static {
    /// The bytes of a file, of which no more than `most` are wanted.
    ///
    /// # Errors
    /// The error's text is shown to the user.
    fn read(&self, path: &Path, most: u64) -> io::Result<Vec<u8>> {
        Err(io::Error::new(io::ErrorKind::Unsupported, "there are no files here"))
    }

    /// Replaces a file whole, or leaves it as it was.
    ///
    /// # Errors
    /// The error's text is shown to the user.
    fn write(&self, path: &Path, content: &[u8]) -> io::Result<()> {
        Err(io::Error::new(io::ErrorKind::Unsupported, "no file can be written here"))
    }

    /// The one name of a folder or an ordinary file, if there is such. A file is imported only once by this name.
    fn real_path(&self, path: &Path) -> Option<PathBuf> {
        Some(path.into())
    }

    /// The time since any fixed moment. If it stands still, no time limit is ever reached.
    fn now(&self) -> Duration {
        Duration::ZERO
    }

    /// What the system allows, which sets the limit on memory unless another is given.
    fn memory(&self) -> Memory {
        Memory::default()
    }

    /// The bytes that this thread has allocated, less those that it has freed. A session adds up how this changes
    /// during its own work. By default it is counted by [`Allocator`], if the program has installed that.
    fn allocated(&self) -> isize {
        allocator::balance()
    }

    /// Says that much memory has just been freed, which the system might like back.
    fn release_memory(&self) {}

    /// Whether a recursion may go a level deeper. Only WebAssembly asks, since there the stack is its runtime's, and
    /// can be neither measured nor grown from inside.
    fn has_stack(&self) -> bool {
        true
    }

    /// How many threads a search should use.
    fn cores(&self) -> usize {
        1
    }

    /// Calls `help` with each number from 1 to `helpers` on a thread of its own, and meanwhile `work` on this one.
    /// It returns when all have. Any helper may be left out.
    fn together(&self, helpers: usize, help: &(dyn Fn(usize) + Sync), work: &mut dyn FnMut()) {
        work();
    }

    /// Starts work that cannot be interrupted, so that the session can stop waiting for it. With no thread to spare,
    /// it is simply done.
    fn spawn(&self, work: Box<dyn FnOnce() + Send>) {
        work();
    }

    /// The seed of `random`, for a script that gives none.
    fn seed(&self) -> u64 {
        0
    }

    /// Called many times a second during a long statement, on the thread that runs it. `None` comes before any
    /// output, and at the end. This is also a chance to use an [`Interrupter`](crate::Interrupter).
    fn progress(&self, progress: Option<Progress>) {}

    /// A line from whoever is playing a game, or `None` if there are no more.
    ///
    /// # Errors
    /// One of the kind `Interrupted` counts as an interruption.
    fn ask(&self, prompt: &str) -> io::Result<Option<String>> {
        Ok(None)
    }
}

/// The host that offers nothing: no files, no clock and one thread.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sandbox;

impl Host for Sandbox {}

/// What a system allows a process, in bytes, as far as that is known.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Memory {
    /// The machine's memory, or its container's.
    pub total: Option<usize>,
    /// A limit on addresses, as by `ulimit -v`.
    pub address_space: Option<usize>,
}

/// How a statement is getting on.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// How many positions it has searched.
    pub positions: u64,
    /// If it is filling a table: how many cells are finished, and how many there are.
    pub cells: Option<[usize; 2]>,
    /// How long it has run.
    pub elapsed: Duration,
    /// The bytes that its session holds.
    pub memory: usize,
}

/// The host of a session that is given none.
pub fn usual() -> Arc<dyn Host> {
    #[cfg(feature = "native")]
    return Arc::new(native::NativeHost::new());
    #[cfg(not(feature = "native"))]
    return Arc::new(Sandbox);
}
