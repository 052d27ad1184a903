//! The host that is the operating system.

mod system;
mod writing;

use super::{Host, Memory, Progress, allocator};
use std::cell::Cell;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

pub use system::can_map;
#[cfg(feature = "cli")]
pub use writing::try_abandon_writes;

/// The operating system's clock, memory and threads. Its files are used too, unless another host is given for those.
///
/// ```
/// use cgt_lang::{NativeHost, Sandbox, Session};
///
/// let mut session = Session::with_host(NativeHost::new().with_files(Sandbox));
/// assert!(session.evaluate("import \"/etc/passwd\"").is_err());
/// ```
#[derive(Clone, Default)]
pub struct NativeHost {
    files: Option<Arc<dyn Host>>,
    user: Option<Arc<dyn Host>>,
}

thread_local! {
    /// Whether a host started this thread.
    static IS_HELPER: Cell<bool> = const { Cell::new(false) };
}

impl NativeHost {
    /// A host with nobody to ask or to tell of progress.
    #[must_use]
    pub fn new() -> NativeHost {
        NativeHost::default()
    }

    /// Leaves reading and writing files to another host.
    #[must_use]
    pub fn with_files(self, files: impl Host) -> NativeHost {
        NativeHost { files: Some(Arc::new(files)), ..self }
    }

    /// Leaves [`Host::ask`], [`Host::progress`] and [`Host::seed`] to another host.
    #[must_use]
    pub fn with_user(self, user: impl Host) -> NativeHost {
        NativeHost { user: Some(Arc::new(user)), ..self }
    }
}

impl Host for NativeHost {
    fn read(&self, path: &Path, most: u64) -> io::Result<Vec<u8>> {
        if let Some(files) = &self.files {
            return files.read(path, most);
        }
        let mut bytes = Vec::new();
        std::fs::File::open(path)?.take(most).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn write(&self, path: &Path, content: &[u8]) -> io::Result<()> {
        self.files.as_ref().map_or_else(|| writing::write_whole(path, content), |files| files.write(path, content))
    }

    fn real_path(&self, path: &Path) -> Option<PathBuf> {
        let own = || path.canonicalize().ok().filter(|real| real.is_file() || real.is_dir());
        self.files.as_ref().map_or_else(own, |files| files.real_path(path))
    }

    fn now(&self) -> Duration {
        static START: LazyLock<Instant> = LazyLock::new(Instant::now);
        START.elapsed()
    }

    fn memory(&self) -> Memory {
        static MEMORY: LazyLock<Memory> = LazyLock::new(system::read);
        *MEMORY
    }

    fn allocated(&self) -> isize {
        static IS_COUNTED: LazyLock<bool> = LazyLock::new(|| {
            let before = allocator::balance();
            let _probe = std::hint::black_box(Box::new(0u8));
            allocator::balance() != before
        });
        match () {
            () if *IS_COUNTED => allocator::balance(),
            // The size of the process stands in, so it is left to the thread that runs the session.
            () if IS_HELPER.get() => 0,
            () => process_size().0.cast_signed(),
        }
    }

    /// The GNU allocator would keep it, and the process could grow to twice its limit.
    fn release_memory(&self) {
        #[cfg(all(target_os = "linux", target_env = "gnu"))]
        // SAFETY: malloc_trim takes no pointers and may be called from any thread.
        unsafe {
            libc::malloc_trim(0);
        }
    }

    fn cores(&self) -> usize {
        std::thread::available_parallelism().map_or(1, usize::from)
    }

    fn together(&self, helpers: usize, help: &(dyn Fn(usize) + Sync), work: &mut dyn FnMut()) {
        std::thread::scope(|scope| {
            for helper in 1..=helpers {
                drop(std::thread::Builder::new().spawn_scoped(scope, move || as_helper(|| help(helper))));
            }
            work();
        });
    }

    /// If the system refuses the thread the work is dropped, which the session takes for a lack of memory.
    fn spawn(&self, work: Box<dyn FnOnce() + Send>) {
        drop(std::thread::Builder::new().spawn(|| as_helper(work)));
    }

    fn seed(&self) -> u64 {
        self.user.as_ref().map_or_else(|| RandomState::new().hash_one(()), |user| user.seed())
    }

    fn progress(&self, progress: Option<Progress>) {
        self.user.iter().for_each(|user| user.progress(progress));
    }

    fn ask(&self, prompt: &str) -> io::Result<Option<String>> {
        self.user.as_ref().map_or(Ok(None), |user| user.ask(prompt))
    }
}

fn as_helper(work: impl FnOnce()) {
    IS_HELPER.set(true);
    work();
}

/// The bytes of memory, and of addresses, that the process has.
pub fn process_size() -> (usize, usize) {
    memory_stats::memory_stats().map_or((0, 0), |stats| (stats.physical_mem, stats.virtual_mem))
}
