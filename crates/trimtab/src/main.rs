//! The `trimtab` command.

use std::env;
use std::process::ExitCode;

/// It asks for huge pages, which saves page faults and speeds up a large search.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    trimtab::command::run(env::args_os()).into()
}
