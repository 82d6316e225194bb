use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("openai-whisper", Layer::Library, Flags)
    .paths(&["/whisper/__init__.py", "/whisper/transcribe.py"])
    .prints(&["whisper.load_model("])
    .traits(&[ComesInSizes])
    .options(&[snippet(Fix::SmallerModel, "--model small")]);
