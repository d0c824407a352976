//! Rebalances a generated fleet for two seconds: `cargo run --release --example fleet [SHARDS]`.

use std::error::Error;
use std::time::Duration;

use trimtab::{Options, Summary};

fn main() -> Result<(), Box<dyn Error>> {
    let shards = std::env::args().nth(1).map_or(Ok(100_000), |text| text.parse());
    let shards = shards.ok().filter(|shards| (5_000..=5_000_000).contains(shards));
    let shards = shards.ok_or("the number of shards must be from 5000 to 5000000")?;

    let problem = trimtab_examples::fleet::problem(shards, 0)?;
    let hosts = problem.containers().len();
    println!(
        "{shards} shards on {hosts} hosts. A tenth of the hosts are new and empty, and one rack must be drained.\n"
    );
    let solution = trimtab::solve(&problem, &Options::default().with_time_limit(Duration::from_secs(2)))?;
    print!("{}", Summary::new(&problem, &solution));
    Ok(())
}
