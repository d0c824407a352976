//! Tests of the library, the command and the docs.

mod expressions;
mod spec_pages;
