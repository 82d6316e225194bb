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

/// Declares a const builder method for each field, under the field's name. `=> Some` wraps the value.
macro_rules! setters {
    ($($field:ident: $type:ty $(=> $wrap:ident)?),+ $(,)?) => {
        $(pub(super) const fn $field(self, $field: $type) -> Self {
            Self { $field: $($wrap)?($field), ..self }
        })+
    };
}
pub(crate) use setters;

/// Declares an enum whose variants have stable string ids.
macro_rules! ids {
    ($(#[$doc:meta])* pub $name:ident { $($variant:ident = $id:literal as $title:literal,)+ }) => {
        ids! { $(#[$doc])* pub $name { $($variant = $id,)+ } }

        impl $name {
            /// Its name in a sentence.
            pub(crate) const fn title(self) -> &'static str {
                [$($title),+][self as usize]
            }
        }
    };
    ($(#[$doc:meta])* $vis:vis $name:ident { $($(#[$about:meta])* $variant:ident = $id:literal,)+ }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        $vis enum $name {
            $(#[doc = concat!("`", $id, "`")] $(#[$about])* $variant,)+
        }

        #[allow(dead_code, reason = "not every private enum is listed")]
        impl $name {
            /// Every value, in a fixed order.
            $vis const ALL: &[Self] = &[$(Self::$variant,)+];

            /// The value with this id.
            $vis fn from_id(id: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|value| value.id() == id)
            }

            /// The id that reports print.
            $vis const fn id(self) -> &'static str {
                match self {
                    $(Self::$variant => $id,)+
                }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.id())
            }
        }

        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.serialize_str(self.id())
            }
        }

        impl schemars::JsonSchema for $name {
            fn schema_name() -> std::borrow::Cow<'static, str> {
                stringify!($name).into()
            }

            fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
                schemars::json_schema!({ "type": "string", "enum": [$($id),+] })
            }
        }
    };
}
pub(crate) use ids;
