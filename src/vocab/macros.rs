//! What lets knowledge be declared as tables.

/// Declares the files of a folder and lists the item of each, so that one more takes one line.
///
/// Given ids, it lists those and finds the item of each, and an id without a file does not compile.
macro_rules! registry {
    ($(#[$doc:meta])* $list:ident: [$type:ty] = $item:ident in $($file:ident,)+) => {
        $(mod $file;)+
        $(#[$doc])*
        pub(crate) const $list: &[$type] = &[$($file::$item,)+];
    };
    (
        $(#[$doc:meta])* $list:ident, $find:ident($key:ident) -> $type:ty = $item:ident in
        $($id:ident: $file:ident,)+
    ) => {
        $(mod $file;)+
        $(#[$doc])*
        const $list: &[$key] = &[$($key::$id,)+];
        pub(crate) fn $find(id: $key) -> &'static $type {
            match id {
                $($key::$id => &$file::$item,)+
            }
        }
    };
}
pub(crate) use registry;

/// Declares a const builder method for each field, under the field's name.
macro_rules! setters {
    ($($field:ident: $type:ty),+ $(,)?) => {
        $(pub(super) const fn $field(self, $field: $type) -> Self {
            Self { $field, ..self }
        })+
    };
}
pub(crate) use setters;
