//! JAX and XLA, on GPU, TPU and CPU.

use super::prelude::*;
use crate::parse::template;
use crate::vocab::Resource;

pub(super) const DIALECT: Dialect = Dialect::of(Framework::Jax)
    .messages(&[
        xla(Message::cuda("Out of memory while trying to allocate {requested}"))
            .clauses(&["on device {index:B}"]),
        xla(Message::cuda("Failed to allocate request for {requested}"))
            .clauses(&["device ordinal {index:B}"]),
        xla(Message::host("RESOURCE_EXHAUSTED: Out of memory allocating {requested}")),
        tpu("Ran out of memory in memory space hbm").clauses(NEED).phase(Phase::Compile),
        Message { resource: Resource::OnChip, ..tpu("Ran out of memory in memory space vmem") }
            .clauses(&["Used {requested} of {limit}", "with size {requested} and limit {limit}"])
            .phase(Phase::Compile),
        tpu("Attempting to allocate {requested}. That was not possible")
            .clauses(&["There are {free} free"]),
        tpu("Attempting to reserve {requested} at the bottom of memory")
            .clauses(&["There are {free} free"]),
        Message::on_chip("kernel exceeds available shared memory")
            .clauses(&["smem_bytes={requested:B} > max_smem_bytes={limit:B}"]),
        tpu("Ran out of memory on HBM")
            .clauses(&["required for…({requested})", "available HBM ({total})"])
            .phase(Phase::Compile),
        xla(Message::on_chip("Shared memory size limit exceeded"))
            .clauses(&["requested {requested:B}", "available: {limit:B}"]),
        xla(Message::cuda("ran out of memory trying to instantiate command buffer"))
            .kind(Kind::GraphCapture),
        xla(Message::host("Failed to allocate a {requested:B}-byte pinned host staging buffer"))
            .kind(Kind::Pinned),
        Message::harmless("Can't reduce memory use below"),
    ])
    .context(&["parameter allocation: {weights}", "Total hbm usage >=…arguments {weights}"])
    .boilerplate(&[("You can try to (a) Give more memory", "(empty set)")]);

/// What a compiled program needs is a request; nothing is allocated yet.
const NEED: &[&str] = &["Used {requested} of {total}"];

const fn xla(message: Message) -> Message {
    message.refine(complete)
}

const fn tpu(template: &'static str) -> Message {
    xla(Message::on(DeviceKind::Tpu, template))
}

/// Takes the operator and shape from the largest buffer that XLA lists.
fn complete(doc: &Doc, failure: &mut Failure) -> bool {
    let buffers = failure.span.end..failure.around(doc, 0, 40).end;
    if let Some(at) = doc.find_in("op_name=\"", buffers.clone()).next() {
        let path = doc.slice(at.end..buffers.end).split(['"', '[']).next().unwrap_or_default();
        let primitive = path.rsplit('/').next().filter(|name| !name.is_empty());
        failure.figures.operator = primitive.map(str::to_owned);
        failure.figures.name = Some(path.to_owned());
    }
    if let Some((_, largest)) = template::find(doc, "Shape: {dtype}{shape}", buffers).next() {
        failure.figures.fill_from(&largest);
    }
    name_owner(doc, failure)
}

/// XLA serves three frameworks in the same words, so the lines around them decide.
pub(super) fn name_owner(doc: &Doc, failure: &mut Failure) -> bool {
    let owners: [(&[&str], Framework); 3] = [
        (&["torch_xla"], Framework::PyTorch),
        (
            &[
                "jaxlib",
                "/jax/",
                "jax.errors",
                "XlaRuntimeError",
                "XLA_PYTHON_CLIENT",
                "import jax",
            ],
            Framework::Jax,
        ),
        (
            &[
                "tensorflow/python",
                "tensorflow.python",
                "ResourceExhaustedError",
                "tensorflow/core",
            ],
            Framework::TensorFlow,
        ),
    ];
    let owner = owners.iter().find(|(marks, _)| failure.rests_on(doc, 60, marks));
    if let Some(&(_, framework)) = owner {
        failure.framework = framework;
    } else if ["external/xla/", "external/org_tensorflow/"]
        .iter()
        .any(|path| doc.line_at(failure.span.start).prefix.contains(path))
    {
        failure.framework = Framework::Jax;
    }
    true
}
