//! Reading and writing trimtab's files.
