use super::*;
use std::path::PathBuf;

fn files(folder: &Path) -> Vec<PathBuf> {
    let inside = |path: &Path| std::fs::read_dir(path).into_iter().flatten().map(|entry| entry.unwrap().path());
    inside(folder).flat_map(|topic| inside(&topic)).collect()
}

fn fill(folder: &Path, size: u64, topic: &str, blocks: u64, each: u64) {
    let cache = DiskCache::open(folder, size).unwrap();
    let ledger = cache.ledger(&topic, &Budget::default()).unwrap();
    for block in 0..blocks {
        (block * each..(block + 1) * each)
            .for_each(|n| Writer::default().put(&ledger, n, n.into(), &(n * n).to_le_bytes()));
        cache.flush();
    }
}

/// How many of the first keys have answers. Any that is there must be right.
fn found(folder: &Path, topic: &str, count: u64) -> usize {
    let ledger = DiskCache::open(folder, USUAL_SIZE).unwrap().ledger(&topic, &Budget::default()).unwrap();
    let is_there = |&n: &u64| ledger.answers(n, n.into()).inspect(|it| assert_eq!(*it, (n * n).to_le_bytes())).count();
    (0..count).filter(|n| is_there(n) > 0).count()
}

#[test]
fn a_file_that_is_cut_or_damaged_anywhere_gives_the_blocks_before_that() {
    let folder = tempfile::tempdir().unwrap();
    fill(folder.path(), USUAL_SIZE, "squares", 3, 2);
    let [path] = &files(folder.path())[..] else { panic!("one process writes one file") };
    let whole = std::fs::read(path).unwrap();
    assert_eq!((found(folder.path(), "squares", 6), found(folder.path(), "cubes", 6)), (6, 0));
    for place in 0..whole.len() {
        let mut damaged = whole.clone();
        damaged[place] ^= 1 << (place % 8);
        for bytes in [&whole[..place], &damaged] {
            std::fs::write(path, bytes).unwrap();
            assert_eq!(found(folder.path(), "squares", 6), place / (whole.len() / 3) * 2, "{place}");
        }
    }
}

#[test]
fn the_folder_keeps_to_its_size_and_loses_only_old_files_of_its_own() {
    let (folder, size) = (tempfile::tempdir().unwrap(), 1 << 20);
    let others = [folder.path().join("notes/a.cgt-cache"), folder.path().join("0".repeat(32)).join("b.txt")];
    for other in &others {
        std::fs::create_dir(other.parent().unwrap()).and_then(|()| std::fs::write(other, "")).unwrap();
    }
    fill(folder.path(), size, "old", 1, 10);
    fill(folder.path(), size, "large", 200, 500);
    fill(folder.path(), size, "new", 1, 10);
    let total: u64 = files(folder.path()).iter().map(|path| path.metadata().unwrap().len()).sum();
    assert!((size / 2..size).contains(&total), "{total}");
    assert_eq!(["old", "new"].map(|topic| found(folder.path(), topic, 10)), [0, 10]);
    assert!(others.iter().all(|other| other.exists()));
}

#[test]
fn a_folder_that_cannot_be_written_only_loses_entries() {
    let scratch = tempfile::tempdir().unwrap();
    let path = scratch.path().join("cache");
    let cache = DiskCache::open(&path, USUAL_SIZE).unwrap();
    let ledger = cache.ledger(&"squares", &Budget::default()).unwrap();
    std::fs::remove_dir(&path).and_then(|()| std::fs::write(&path, "")).unwrap();
    Writer::default().put(&ledger, 1, 1, &1u64.to_le_bytes());
    cache.flush();
    assert!(DiskCache::open(&path, USUAL_SIZE).is_err());
    std::fs::remove_file(&path).unwrap();
    Writer::default().put(&ledger, 2, 2, &4u64.to_le_bytes());
    drop(cache);
    assert_eq!(found(&path, "squares", 3), 1);
}
