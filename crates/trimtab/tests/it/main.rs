//! Tests of the library, the command and the docs.

mod spec_pages;
