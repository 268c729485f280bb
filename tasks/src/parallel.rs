//! Sharing work among the threads, so that no result depends on how many there are.

use std::sync::atomic::{AtomicU64, Ordering};

use rayon::prelude::*;

/// Does the jobs `0..count`, and hands their results to `take` in order. The earliest failure wins.
///
/// Jobs go in waves of so many for each thread. The more there are, the less time is lost in waiting
/// for the last, and the more memory their results take.
pub fn in_order<T: Send, E: Send>(
    count: u64,
    jobs_for_a_thread: usize,
    job: impl Fn(u64) -> Result<T, E> + Sync,
    mut take: impl FnMut(T) -> Result<(), E>,
) -> Result<(), E> {
    if count == 1 {
        return take(job(0)?);
    }
    let threads = rayon::current_num_threads();
    let next = AtomicU64::new(0);
    let mut start = 0;
    while start < count {
        let end = count.min(start + (jobs_for_a_thread * threads) as u64);
        next.store(start, Ordering::Relaxed);
        let work = |_| {
            let numbers = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            let results = numbers.take_while(|&number| number < end).map(|number| {
                // An endless loop takes seconds to find, and every later job might have it too.
                (number, job(number).inspect_err(|_| next.store(end, Ordering::Relaxed)))
            });
            results.collect::<Vec<_>>()
        };
        let mut results: Vec<_> = (0..threads).into_par_iter().flat_map_iter(work).collect();
        results.sort_unstable_by_key(|(number, _)| *number);
        results.into_iter().try_for_each(|(_, result)| take(result?))?;
        start = end;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::in_order;

    #[test]
    fn results_come_in_order_up_to_the_earliest_failure() {
        let mut taken = Vec::new();
        let job = |number| if number >= 2_000 { Err(number) } else { Ok(number) };
        let take = |number| {
            taken.push(number);
            Ok(())
        };
        assert_eq!(in_order(5_000, 300, job, take), Err(2_000));
        assert_eq!(taken, Vec::from_iter(0..2_000));
    }
}
