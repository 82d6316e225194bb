//! NumPy, and pandas through it.

use super::prelude::*;
use crate::vocab::{element_size, product};

pub(super) const DIALECT: Dialect = Dialect::of(Framework::Numpy).messages(&[
    array("Unable to allocate {requested} for an array"),
    array("Unable to allocate array with shape"),
    Message::host("_ArrayMemoryError").clauses(&["allocate {requested}"]).shared(),
    Message::host("array is too big;").kind(Kind::Overflow),
]);

const fn array(template: &'static str) -> Message {
    Message::host(template).clauses(&["shape {shape}", "data type {dtype}"]).refine(size_from_shape)
}

/// Old releases print no size.
fn size_from_shape(_: &Doc, failure: &mut Failure) -> bool {
    let figures = &mut failure.figures;
    if figures.get(Field::Requested).is_none() && !figures.shape.is_empty() {
        let element = figures.dtype.as_deref().and_then(element_size);
        let bytes = element.and_then(|size| product(figures.shape.iter().copied().chain([size])));
        figures.derive(Field::Requested, bytes);
    }
    true
}
