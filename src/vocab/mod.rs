//! The plain types that every stage shares. Knows no stage.

mod cite;
mod clue;
mod ids;
mod kind;
mod macros;
mod measurements;
mod options;
mod role;
mod setting;
mod size;
mod text;
mod version;

pub(crate) use cite::Cite;
pub(crate) use clue::{Clue, Source};
pub use ids::{Cause, Confidence, Fix, Framework, Resource, Status};
pub(crate) use ids::{Cost, DeviceKind, Direction, Outcome, Phase};
pub(crate) use kind::Kind;
pub(crate) use macros::{ids, registry, setters};
pub use measurements::{Gauge, Limit, Measurements};
pub use options::{Options, Setting, SettingError};
pub(crate) use role::{Role, Subject};
pub(crate) use setting::{Key, Moment, Value, switch};
pub(crate) use size::{
    Bytes, GIB, KIB, MIB, Size, element_size, has_size_in_name, parameters_in_name, percent,
    product, share,
};
pub use text::Lang;
pub(crate) use text::{Phrase, Text, page, tr};
pub(crate) use version::Version;
