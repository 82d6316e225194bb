//! The user's own script, whatever it is built on.

use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("script", Layer::Script, Python).options(&[
    code(Key::ArrayDtype, Any, "dtype=np.{}"),
    snippet(Fix::ReleaseReferences, "output.detach().cpu()")
        .when(&[Has(Clue::CodeCollectsOutputs)]),
    snippet(Fix::ReleaseReferences, "loss.item()").when(&[Has(Clue::CodeKeepsGraph)]),
    snippet(Fix::ReleaseReferences, "loss.item()").when(&[Has(Clue::UnderTraining)]),
    snippet(Fix::CheckShape, "loss_fn(output.view_as(target), target)")
        .when(&[Has(Clue::LossBroadcasts)]),
    recipe(DropModel, "del model; gc.collect()"),
    recipe(ReadMemory, "psutil.Process().memory_info().rss").when(&[OutOf(Resource::Host)]),
]);
