//! PaddlePaddle 1 to 3.

use super::prelude::*;
use crate::parse::template;
use crate::vocab::GIB;

pub(super) const DIALECT: Dialect = Dialect::of(Framework::Paddle)
    .messages(&[
        allocator(Message::cuda("Out of memory error on GPU")),
        allocator(Message::device("Out of memory error on")).refine(plug_in_device),
        allocator(Message::cuda("Cannot allocate {requested} memory on GPU")).shared(),
        Message::cuda("enforce allocating <= available failed, {requested:B} > {free:B}")
            .kind(Kind::Pool),
        Message::cuda("enforce allocating < available failed, {requested:B} >= {free:B}")
            .kind(Kind::Pool),
        Message::cuda("Cannot allocate {requested} in GPU {index:B}")
            .clauses(&[
                "available {free}",
                "avaliable {free}",
                "total {total:B}",
                "memory used: {allocated}",
            ])
            .shared()
            .suspected(),
        Message::host("Fail to alloc memory of {requested:B} size").refine(find_operator),
        Message::shm("Unexpected BUS error encountered in DataLoader worker").phase(Phase::Data),
        Message::cuda("paddle::memory::allocation::BadAlloc").shared().refine(find_operator),
        Message::harmless("Cannot malloc {} pinned memory"),
    ])
    .boilerplate(&[
        ("Please check whether there is any other process using", "batch size of your model"),
        ("If no, please try one of the following", "=xxx"),
        ("If the above ways do not solve", "managed_memory=false"),
        ("please check whether use_shared_memory", "/dev/shm"),
    ]);

const fn allocator(message: Message) -> Message {
    message.refine(complete).clauses(&[
        "Cannot allocate {requested}",
        "on GPU {index:B}",
        "Virtual Memory {index:B}",
        "on XPU {index:B}",
        "on npu:{index:B}",
        "{allocated} memory has been allocated",
        "used memory is {allocated}",
        "total memory is {total}",
        "memory is only {free}",
        "usage is limited to {limit}",
    ])
}

fn plug_in_device(doc: &Doc, failure: &mut Failure) -> bool {
    let kinds = [("error on npu", DeviceKind::Npu), ("error on XPU", DeviceKind::Xpu)];
    failure.device =
        kinds.iter().find(|(name, _)| failure.near(doc, 0, &[name])).map(|kind| kind.1);
    failure.figures.count() > 0 && complete(doc, failure)
}

fn complete(doc: &Doc, failure: &mut Failure) -> bool {
    find_operator(doc, failure);
    // The hint is printed for a tensor too, but then an operator is named.
    let names_the_pool = failure.near(doc, 8, &["FLAGS_fraction_of_gpu_memory_to_use is"]);
    // What is allocated is the capacity less what is free, or nonsense if the driver's query
    // failed.
    let capacity =
        failure.figures.sum(Field::Allocated, Field::Free).filter(|&bytes| bytes < 1024 * GIB);
    if failure.figures.get(Field::Limit).is_some() {
        failure.kind = Kind::CapExceeded;
        return true;
    }
    failure.figures.derive(Field::Total, failure.figures.bytes(Field::Total).or(capacity));
    if names_the_pool && failure.figures.operator.is_none() {
        failure.kind = Kind::Pool;
    }
    true
}

fn find_operator(doc: &Doc, failure: &mut Failure) -> bool {
    const WRAPPERS: [&str; 3] = ["pd_kernel.phi_kernel", "run_program", "dygraph"];
    let region = failure.around(doc, 80, 20);
    let named = |template: &&str| {
        let mut names =
            template::find(doc, template, region.clone()).filter_map(|(_, found)| found.operator);
        names.find(|name| !WRAPPERS.contains(&name.as_str()))
    };
    let forms = [
        "Operator {operator} raises an",
        "pd_op.{operator} raises an",
        "[operator < {operator} > error]",
        "paddle::experimental::{operator}(",
        "paddle::operators::{operator}<",
    ];
    let raised = || {
        let end = doc.find_in("raises an exception", region.clone()).next()?.start;
        doc.slice(doc.line_at(end).span.start..end)
            .split_whitespace()
            .next_back()
            .map(str::to_owned)
    };
    let name = forms.iter().find_map(named).or_else(raised);
    if name.as_ref().is_some_and(|name| name.ends_with("_grad")) {
        failure.phase = Some(Phase::Backward);
    }
    failure.figures.operator = name.map(|name| name.trim_end_matches("Kernel").to_owned());
    true
}
