//! The library and the command, as their users meet them.

#[cfg(feature = "microlp")]
mod backends;
mod conformance;
mod defaults;
mod explain;
mod expressions;
mod history;
mod import;
mod input;
mod kafka;
mod kubernetes;
mod library;
mod locality;
mod manual;
mod opensearch;
mod placing;
mod plans;
mod reference;
mod report;
mod session;
mod settling;
#[cfg(target_os = "linux")]
mod signals;
mod situations;
mod solve;
mod spec_pages;
mod summary;
mod support;
mod tables;
mod what_if;
