//! The same job with another batch, length or card.

use super::readings::{MAX_COUNT, length_key};
use super::{Assumed, Budget, Card};
use crate::facts::Job;
use crate::vocab::{Key, Setting, Value};

impl Budget {
    /// What the failure showed of the job still holds, so its setups are changed and not found anew.
    pub(crate) fn varied(mut self, job: &Job, changes: &[Setting]) -> Option<Self> {
        for Setting { key, value } in changes {
            match value {
                Value::Word(name) if *key == Key::Card => {
                    self = self.on(name.parse::<Card>().ok()?.capacity as f64);
                }
                &Value::Number(count) if self.inputs(job).any(|(own, _)| own == *key) => {
                    self.set_input(*key, count as u64, job);
                }
                _ => return None,
            }
        }
        Some(self)
    }

    /// The settings that it grows with, at the values that it was worked out for.
    pub(crate) fn inputs(&self, job: &Job) -> impl Iterator<Item = (Key, u64)> + use<> {
        let setup = self.setup();
        let batch = setup.has_batch().then_some((Key::Batch, setup.batch));
        let length = (length_key(job, &setup.model), setup.length / job.slots());
        batch.into_iter().chain(self.is_whole().then_some(length))
    }

    /// The same job, alone on a device of another size.
    pub(super) fn on(&self, capacity: f64) -> Self {
        let room = (self.room + self.others + capacity - self.capacity).max(0.0);
        Self { capacity, room, others: 0.0, ..self.clone() }
    }

    fn set_input(&mut self, key: Key, count: u64, job: &Job) {
        let known = if key == Key::Batch {
            self.setups.iter_mut().for_each(|setup| setup.batch = count.min(MAX_COUNT));
            Assumed::Batch
        } else {
            self.longest = count.saturating_mul(job.slots()).min(MAX_COUNT);
            self.setups.iter_mut().for_each(|setup| setup.length = self.longest);
            Assumed::Length
        };
        self.assumed.retain(|&assumed| assumed != known);
    }
}
