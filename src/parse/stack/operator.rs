//! Names the operator in a statement, and reads the name that a message gives it.

use crate::parse::Figures;
use crate::vocab::Clue;

const NAMED: &[(Clue, &[&str])] = &[
    (Clue::NamesProduct, &["matmul", "softmax", "einsum", "dot"]),
    (Clue::NamesAttention, &["attention", "attn"]),
    (Clue::NamesConvolution, &["conv"]),
];

/// Calls that allocate nothing large.
const VIEWS: &[&str] = &[
    "view",
    "transpose",
    "permute",
    "size",
    "len",
    "unsqueeze",
    "squeeze",
    "range",
    "super",
    "t",
    "sqrt",
    "int",
    "isinstance",
    "enumerate",
    "print",
    "expand",
    "dim",
    "if",
    "in",
    "return",
];

/// Variables that hold whatever is to be called. The function around them says more.
pub(super) const ANY_CALLEE: &[&str] =
    &["f", "fn", "fun", "func", "function", "op", "ufunc", "gufunc", "impl", "method"];

/// Whether a call runs a whole job. A traceback that ends there has lost its inner frames.
pub(super) fn is_entry_point(name: &str) -> bool {
    const ENTRY_POINTS: [&str; 10] = [
        "main",
        "spawn",
        "start_processes",
        "launch",
        "elastic_launch",
        "launch_agent",
        "train",
        "run_module",
        "_bootstrap",
        "spawn_main",
    ];
    ENTRY_POINTS.contains(&name.rsplit('.').next().unwrap_or(name))
}

/// The first call in a statement that may allocate, or else its arithmetic.
pub(super) fn operator_in(source: &str) -> Option<String> {
    let statement = source.split(" #").next().unwrap_or(source);
    if statement.starts_with("import ") || statement.starts_with("from ") {
        return Some("import".to_owned());
    }
    if statement.contains(" @ ") {
        return Some("matmul".to_owned());
    }
    let is_name = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '.';
    let calls = statement
        .match_indices('(')
        .map(|(at, _)| &statement[statement[..at].trim_end_matches(is_name).len()..at]);
    let allocates = |name: &&str| {
        name.rsplit('.').next().is_some_and(|last| !last.is_empty() && !VIEWS.contains(&last))
    };
    // A module that failed would have left a frame of its own, so a built-in beside it comes first.
    let call = calls.filter(allocates).min_by_key(|name| name.starts_with("self."));
    let namespaces = ["torch._C._nn.", "torch.nn.functional.", "self.", "."];
    let call = call.map(|name| {
        namespaces.iter().find_map(|namespace| name.strip_prefix(namespace)).unwrap_or(name)
    });
    let by_sign = || {
        statement
            .split(' ')
            .filter(|word| word.len() == 1)
            .find_map(|sign| arithmetic(sign.chars().next()?))
    };
    call.or_else(by_sign).map(str::to_owned)
}

/// What the names of the operator and of its node show.
pub(crate) fn operator_clues(figures: &Figures) -> impl Iterator<Item = Clue> + use<> {
    let names = [&figures.name, &figures.operator].into_iter().flatten();
    let names: String = names.map(|name| name.to_ascii_lowercase()).collect();
    let named =
        NAMED.iter().filter(move |(_, parts)| parts.iter().any(|part| names.contains(part)));
    named.map(|&(clue, _)| clue)
}

pub(super) fn arithmetic(sign: char) -> Option<&'static str> {
    [('@', "matmul"), ('*', "mul"), ('/', "div"), ('+', "add"), ('-', "sub")]
        .iter()
        .find(|(known, _)| *known == sign)
        .map(|&(_, name)| name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_operator_is_the_first_call_that_allocates() {
        assert_eq!(operator_in("return F.linear(x, self.weight)").as_deref(), Some("F.linear"));
        assert_eq!(operator_in("y = x.view(-1).contiguous()").as_deref(), Some("contiguous"));
        assert_eq!(operator_in("s = (q @ k.transpose(1, 2))").as_deref(), Some("matmul"));
        assert_eq!(operator_in("x = x + skip").as_deref(), Some("add"));
        assert_eq!(operator_in("from torch._C import *").as_deref(), Some("import"));
    }
}
