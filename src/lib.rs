//! Explains why a machine-learning job ran out of memory.

mod ids;
mod log;
mod text;

pub use ids::{
    Cause, Confidence, Cost, DeviceKind, Direction, Fix, Framework, Phase, Resource, Status,
};
pub use log::Log;
pub use text::Lang;
