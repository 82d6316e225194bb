//! Keeps the pages that tests generate current.

/// Fails if a generated page is stale, unless `UPDATE_DOCS` is set, which rewrites it.
pub(crate) fn assert_doc_is_current(path: &str, expected: &str) {
    let path = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join(path);
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(&path, expected).unwrap();
    }
    let written = std::fs::read_to_string(&path).unwrap_or_default();
    assert!(written == expected, "{} is stale: run UPDATE_DOCS=1 cargo test", path.display());
}
