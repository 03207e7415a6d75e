//! Tests of stages and of the store, with a byte for a record and an addend for work.

use std::path::Path;
use std::sync::Arc;

use firesteel_exec::spill::Disk;
use firesteel_vector::MemoryPool;
use tempfile::TempDir;

use crate::Purpose::{Cache, Checkpoint as Checkpointing, Result as Last, Shuffle};
use crate::*;

type Rdd = Arc<Node<u8>>;

const MEMORY_ONLY: StorageLevel = StorageLevel {
    disk: false,
    memory: true,
    off_heap: false,
    deserialized: false,
    replication: 1,
};

struct Application {
    pool: Arc<MemoryPool>,
    store: Arc<Store>,
    folder: TempDir,
}

/// A job's partitions, and each of its stages' purpose and count of tasks.
type Run = (Vec<Vec<u8>>, Vec<(Purpose, usize)>);

impl Application {
    fn new(capacity: usize) -> Self {
        let (pool, folder) = (MemoryPool::new(2 * capacity), TempDir::new().unwrap());
        Self {
            store: Store::new(pool.clone(), capacity, Disk::new(folder.path().into())),
            pool,
            folder,
        }
    }

    fn put(&self, bytes: &[u8], retention: Retention) -> Arc<Block> {
        self.store.put(&[bytes], retention).unwrap()
    }

    fn files(&self) -> usize {
        files_under(self.folder.path())
    }

    /// A shuffle puts a record in the bucket of its remainder.
    fn run(&self, rdd: &Rdd) -> Run {
        let partitions: Vec<_> = (0..rdd.partitions() as i64).collect();
        let (mut results, mut stages) = (Vec::new(), Vec::new());
        for stage in Job::new(self.store.clone(), rdd.clone(), &partitions).unwrap() {
            stages.push((stage.purpose, stage.tasks.len()));
            for task in 0..stage.tasks.len() {
                let records = evaluate(&stage, task);
                match stage.purpose {
                    Last => results.push(records),
                    Checkpointing => stage.finish(task, Vec::new(), &[(0, &records)]).unwrap(),
                    Shuffle => {
                        let mut buckets = vec![Vec::new(); stage.node.partitions()];
                        for record in records {
                            buckets[usize::from(record) % stage.node.partitions()].push(record);
                        }
                        let buckets: Vec<_> =
                            buckets.iter().map(Vec::as_slice).enumerate().collect();
                        stage.finish(task, vec![stage.store(&buckets).unwrap()], &[]).unwrap();
                    }
                    Cache => {}
                }
            }
        }
        (results, stages)
    }
}

fn evaluate(stage: &Stage<u8>, index: usize) -> Vec<u8> {
    let (task, mut streams) = (&stage.tasks[index], Vec::<Vec<u8>>::new());
    for instruction in &task.program {
        let mut take = |count| streams.split_off(streams.len() - count).concat();
        let records = match *instruction {
            Instruction::Read { input } => {
                let mut bytes = vec![0; task.inputs[input].length()];
                task.inputs[input].read(&mut bytes).unwrap();
                bytes
            }
            Instruction::Source { work, partition } => {
                (0..work).map(|offset| partition as u8 * work + offset).collect()
            }
            Instruction::Apply { work, streams, .. } => {
                take(streams).iter().map(|record| record.wrapping_add(work)).collect()
            }
            Instruction::Concatenate { streams } => take(streams),
            Instruction::Keep { slot } => {
                let records = take(1);
                stage.keep(index, slot, &records).unwrap();
                records
            }
        };
        streams.push(records);
    }
    streams.concat()
}

fn files_under(folder: &Path) -> usize {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    paths.map(|path| if path.is_dir() { files_under(&path) } else { 1 }).sum()
}

fn node(origin: Origin<u8>, parents: &[&Rdd]) -> Rdd {
    Node::new("RDD".into(), origin, parents.iter().copied().cloned().collect()).unwrap()
}

/// The numbers from zero, three to a partition.
fn numbers(partitions: usize) -> Rdd {
    node(Origin::Source { work: 3, sizes: vec![0; partitions] }, &[])
}

fn plus(parent: &Rdd, addend: u8) -> Rdd {
    node(Origin::Narrow(addend), &[parent])
}

fn shuffled(parent: &Rdd, buckets: usize) -> Rdd {
    node(Origin::Shuffle { buckets }, &[parent])
}

fn contents(block: &Arc<Block>) -> Option<Vec<u8>> {
    let mut bytes = vec![0; block.length()];
    block.pin()?.read(0..bytes.len(), &mut bytes).unwrap();
    Some(bytes)
}

#[test]
fn a_shuffle_runs_once_and_is_freed_with_its_rdd() {
    let application = Application::new(100);
    let rdd = plus(&shuffled(&plus(&numbers(3), 1), 2), 10);
    let expected = vec![vec![12, 14, 16, 18], vec![11, 13, 15, 17, 19]];
    assert_eq!(application.run(&rdd), (expected.clone(), vec![(Shuffle, 3), (Last, 2)]));
    assert_eq!(application.run(&rdd), (expected.clone(), vec![(Last, 2)]));
    rdd.forget_shuffles();
    assert_eq!(application.run(&rdd), (expected, vec![(Shuffle, 3), (Last, 2)]));
    assert_eq!(application.pool.used(), 9);
    drop(rdd);
    assert_eq!(application.pool.used(), 0);
}

#[test]
fn a_failed_job_leaves_the_map_outputs_that_it_finished() {
    let (application, rdd) = (Application::new(100), shuffled(&numbers(3), 1));
    let stage = Job::new(application.store.clone(), rdd.clone(), &[0]).unwrap().next().unwrap();
    stage.finish(1, Vec::new(), &[(0, &evaluate(&stage, 1))]).unwrap();
    assert_eq!(application.run(&rdd), (vec![(0..9).collect()], vec![(Shuffle, 2), (Last, 1)]));
}

#[test]
fn a_cached_rdd_hides_its_shuffle_until_it_is_evicted() {
    let application = Application::new(12);
    let rdd = plus(&shuffled(&numbers(2), 2), 1);
    rdd.set_level(Some(MEMORY_ONLY));
    let (expected, _) = application.run(&rdd);
    rdd.forget_shuffles();
    assert_eq!(application.run(&rdd), (expected.clone(), vec![(Last, 2)]));
    drop(application.put(&[0; 12], Retention::Memory));
    assert_eq!(application.run(&rdd), (expected, vec![(Shuffle, 2), (Last, 2)]));
}

#[test]
fn a_persisted_partition_with_two_readers_is_computed_ahead_even_if_it_cannot_be_kept() {
    for capacity in [100, 0] {
        let rdd = numbers(1);
        rdd.set_level(Some(MEMORY_ONLY));
        let run = Application::new(capacity).run(&node(Origin::Union, &[&rdd, &rdd]));
        assert_eq!(run, (vec![vec![0, 1, 2]; 2], vec![(Cache, 1), (Last, 2)]));
    }
}

#[test]
fn a_checkpoint_frees_the_lineage_and_its_files_outlive_it() {
    let application = Application::new(100);
    let reliable = Checkpoint::Reliable(application.folder.path().join("saved"));
    for (checkpoint, files) in [(Checkpoint::Local, 0), (reliable, 2)] {
        let parent = numbers(2);
        let (rdd, parent) = (plus(&parent, 1), Arc::downgrade(&{ parent }));
        rdd.request_checkpoint(checkpoint.clone());
        let expected = vec![vec![2, 3, 4], vec![5, 6, 7]];
        assert_eq!(
            application.run(&plus(&rdd, 1)),
            (expected, vec![(Checkpointing, 2), (Last, 2)])
        );
        assert_eq!((rdd.checkpoint(), parent.strong_count()), (Some((checkpoint, true)), 0));
        drop(rdd);
        assert_eq!((application.files(), application.pool.used()), (files, 0));
    }
}

#[test]
fn deep_lineages_run_and_are_freed() {
    let application = Application::new(1 << 20);
    let (mut narrow, mut wide, mut union) = (numbers(1), numbers(1), numbers(1));
    for _ in 0..10_240 {
        (narrow, wide) = (plus(&narrow, 1), shuffled(&plus(&wide, 1), 1));
        union = node(Origin::Union, &[&union, &numbers(1)]);
    }
    assert_eq!(application.run(&narrow).0, [[0, 1, 2]]);
    assert_eq!(application.run(&wide).0, [[0, 1, 2]]);
    assert_eq!(application.run(&union).0, vec![[0, 1, 2]; 10_241]);
    assert_eq!(narrow.describe().lines().count(), 10_241);
}

#[test]
fn a_partition_that_does_not_exist_is_refused() {
    let store = Application::new(0).store;
    assert!([-1, 2].iter().all(|&index| Job::new(store.clone(), numbers(2), &[index]).is_err()));
}

#[test]
fn the_least_recently_used_block_leaves_memory_first() {
    let application = Application::new(6);
    let blocks = [1, 2, 3].map(|byte| application.put(&[byte; 2], Retention::MemoryThenDisk));
    contents(&blocks[0]);
    let _newest = application.put(&[4; 2], Retention::Memory);
    assert_eq!(blocks.each_ref().map(|block| block.is_in_memory()), [true, false, true]);
    assert_eq!(contents(&blocks[1]), Some(vec![2; 2]));
}

#[test]
fn a_block_that_a_task_holds_is_not_lost() {
    let application = Application::new(2);
    let block = application.put(&[1; 2], Retention::Memory);
    let pinned = block.pin();
    assert_eq!(contents(&application.put(&[2; 2], Retention::Memory)), None);
    drop(pinned);
    assert_eq!(contents(&application.put(&[2; 2], Retention::Memory)), Some(vec![2; 2]));
    assert_eq!(contents(&block), None);
}

#[test]
fn blocks_go_to_disk_while_a_query_has_the_memory_and_have_no_name_there() {
    let application = Application::new(10);
    let mut query = application.pool.reservation("a query");
    query.grow(19).unwrap();
    let block = application.put(&[1; 2], Retention::MemoryThenDisk);
    assert_eq!((block.is_in_memory(), contents(&block)), (false, Some(vec![1; 2])));
    assert_eq!(application.folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn any_use_of_the_store_keeps_its_contents_and_its_bounds() {
    let (application, mut random) = (Application::new(200), fastrand::Rng::with_seed(3));
    let mut held = Vec::new();
    for _ in 0..500 {
        let bytes: Vec<_> = (0..random.usize(..250)).map(|_| random.u8(..)).collect();
        let retentions = [Retention::Memory, Retention::MemoryThenDisk, Retention::Disk];
        let retention = random.choice(retentions).unwrap();
        held.push((application.put(&bytes, retention), bytes, retention));
        let (block, bytes, retention) = &held[random.usize(..held.len())];
        assert!(contents(block).map_or(*retention == Retention::Memory, |found| found == *bytes));
        held.retain(|_| random.u8(..10) > 0);
        assert!(application.pool.used() <= 200);
    }
    drop(held);
    assert_eq!((application.pool.used(), application.files()), (0, 0));
}
