//! Timings that starting a process would drown. `bench/run.py` runs this and reads its JSON.
//!
//! `incremental FILE` feeds labelled strings one at a time. `query MODEL` learns a target by asking.

use std::path::Path;
use std::time::Instant;

use gramina::learn::{Incremental, Options, QueryMethod, learn, query_target};
use gramina::read::{Input, ReadOptions};
use gramina::{Control, Model, Result, SampleBuilder};
use serde_json::{Value, json};

/// The runs of which a query's time is the median.
const QUERY_RUNS: usize = 5;

/// Runs `work`, and adds the seconds that it takes to `total`.
fn timed<T>(total: &mut f64, work: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let result = work();
    *total += start.elapsed().as_secs_f64();
    result
}

/// Times three ways to keep up with the strings: to learn anew after each, to update and settle
/// after each, and to update after each but settle once.
fn incremental(path: &Path) -> Result<Value> {
    let options = Options { incremental: true, ..Options::default() };
    let control = Control::default();
    let mut builder = SampleBuilder::new(None);
    let mut learners: Option<[Incremental; 2]> = None;
    let mut latest = None;
    let [mut stepwise, mut batched, mut anew] = [0.0; 3];
    Input::new(&ReadOptions::default()).file(path).read(|record| {
        builder.add(record)?;
        // Sorting the strings into a sample is not counted against learning anew.
        let sample = builder.clone().finish()?;
        let model = latest.insert(timed(&mut anew, || learn(&sample, &options, &control))?);
        let Some([eager, lazy]) = &mut learners else {
            learners = Some([Incremental::resume(model)?, Incremental::resume(model)?]);
            return Ok(());
        };
        timed(&mut stepwise, || eager.add(record).map(|_| eager.settle()))?;
        timed(&mut batched, || lazy.add(record))?;
        Ok(())
    })?;
    let ([mut eager, mut lazy], latest) = learners.zip(latest).expect("an input holds a string");
    timed(&mut batched, || lazy.settle());
    let same = eager.model().dfa() == latest.dfa() && lazy.model().dfa() == latest.dfa();
    Ok(json!({"stepwise": stepwise, "batched": batched, "anew": anew, "same": same}))
}

fn query(path: &Path) -> Result<Value> {
    let target = Model::load(path)?;
    let mut times = [0.0; QUERY_RUNS];
    let mut models = Vec::new();
    for time in &mut times {
        models.push(timed(time, || {
            query_target(&target, QueryMethod::default(), &Control::default())
        })?);
    }
    times.sort_by(f64::total_cmp);
    let is_right = models[0].counterexample(&target)?.is_none();
    Ok(
        json!({"seconds": times[QUERY_RUNS / 2], "queries": models[0].training.queries, "right": is_right}),
    )
}

fn main() -> Result<()> {
    match &std::env::args().skip(1).collect::<Vec<_>>()[..] {
        [job, path, ..] if job == "incremental" => println!("{}", incremental(Path::new(path))?),
        [job, path, ..] if job == "query" => println!("{}", query(Path::new(path))?),
        _ => eprintln!("give `incremental FILE` or `query MODEL`"),
    }
    Ok(())
}
