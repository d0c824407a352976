//! Growing the long lists of a problem while it is read.

/// Between these sizes in bytes, a full list grows eightfold. Room that is never touched costs nothing, while copying a
/// list into fresh memory takes as long as reading it did.
const EAGER: std::ops::Range<usize> = 1 << 14..1 << 24;

/// How many more entries of `size` bytes to make room for, in a full list of `len`.
fn room(len: usize, size: usize) -> usize {
    if EAGER.contains(&(len * size)) { 7 * len } else { 1 }
}

#[inline]
pub(crate) fn push<T>(list: &mut Vec<T>, entry: T) -> &mut T {
    if list.len() == list.capacity() {
        list.reserve(room(list.len(), size_of::<T>()));
    }
    let position = list.len();
    list.push(entry);
    &mut list[position]
}

#[inline]
pub(crate) fn push_str(text: &mut String, more: &str) {
    if text.len() + more.len() > text.capacity() {
        text.reserve(room(text.len(), 1));
    }
    text.push_str(more);
}
