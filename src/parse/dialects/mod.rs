//! One file for each framework's messages.

use super::dialect::Dialect;
use crate::vocab::registry;

/// What every dialect's file needs.
mod prelude {
    pub(super) use super::super::dialect::{Dialect, Message};
    pub(super) use super::super::{Failure, Field};
    pub(super) use crate::read::Doc;
    pub(super) use crate::vocab::{DeviceKind, Framework, Kind, Phase};
}

registry! {
    /// Where two read the same words equally well, the earlier one wins.
    DIALECTS: [Dialect] = DIALECT in
    oneflow,
    pytorch,
    pytorch_host,
    pytorch_libraries,
    triton,
    nccl,
    paddle,
    tensorflow,
    jax,
    mxnet,
    mindspore,
    caffe,
    mlx,
    vllm,
    sglang,
    tgi,
    llama_cpp,
    ctranslate2,
    onnxruntime,
    tensorrt,
    cupy,
    rapids,
    numba,
    xgboost,
    numpy,
    arrow,
    opencv,
    linux,
    slurm,
    pbs,
    lsf,
    docker,
    kubernetes,
    ray,
    cuda,
    cpp,
    python, compute, tables, kill, deaths, unknown,
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::parse::{Field, dialect::Message, template};
    use crate::vocab::{Framework, Status};

    fn templates(dialect: &Dialect) -> impl Iterator<Item = &'static str> {
        let of_messages = dialect
            .messages
            .iter()
            .flat_map(|message| [&message.template].into_iter().chain(message.clauses));
        of_messages.chain(dialect.context).copied()
    }

    #[test]
    fn every_placeholder_names_a_field() {
        for template in DIALECTS.iter().flat_map(templates) {
            for name in template::placeholders(template) {
                let is_text = ["operator", "dtype", "name", "shape"].contains(&name);
                assert!(is_text || Field::from_id(name).is_some(), "{template}");
            }
        }
    }

    #[test]
    fn a_large_input_can_be_searched_for_every_failure() {
        let names = crate::parse::Names {
            cards: Vec::new(),
            tells_size: |_| false,
            is_model: |_| false,
            starts_model: |_| false,
        };
        for trigger in crate::parse::triggers(&names).failures {
            assert!(trigger.len() >= 6, "{trigger}");
        }
    }

    #[test]
    fn the_table_of_messages_is_current() {
        const FIGURES: &str = "requested allocated reserved idle free total limit shape index";
        let mut page = String::from(
            "# What is recognised\n\n\
             This page is generated from the dialects. `{…}` stands for a figure or a name, and `…` for\n\
             any short stretch. The operator, phase and location come from the traceback, for every\n\
             framework. A message marked ? is reported as `suspected`, since it has other causes too.\n\
             A bare `Error:` stands for any exception that names memory and a lack of it.\n\n\
             | framework | memory | figures read | messages |\n| --- | --- | --- | --- |\n",
        );
        for &framework in Framework::ALL {
            let dialects = || DIALECTS.iter().filter(|dialect| dialect.framework == framework);
            let failures = || {
                dialects()
                    .flat_map(|dialect| dialect.messages)
                    .filter(|message| message.status.is_some())
            };
            let mut resources: Vec<&str> =
                failures().map(|message| message.resource.id()).collect();
            resources.sort_unstable();
            resources.dedup();
            let is_read = |name: &&str| {
                dialects()
                    .flat_map(templates)
                    .flat_map(template::placeholders)
                    .any(|read| read == *name)
            };
            let figures: Vec<&str> = FIGURES.split(' ').filter(is_read).collect();
            let spell = |message: &Message| {
                let doubt = if message.status == Some(Status::Suspected) { " ?" } else { "" };
                format!("`{}`{doubt}", message.template.replace('`', "").replace(":B}", "}"))
            };
            let messages: Vec<String> = failures().map(spell).collect();
            page += &format!(
                "| {framework} | {} | {} | {} |\n",
                resources.join(", "),
                figures.join(", "),
                messages.join("<br>")
            );
        }
        crate::generated::assert_doc_is_current("docs/recognised.md", &page);
    }
}
