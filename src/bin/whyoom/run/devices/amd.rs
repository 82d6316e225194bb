//! AMD's devices, through the files of the amdgpu driver.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::Reading;
use crate::run::counters::Counters;

/// A device with no more memory of its own is part of the processor, and works in RAM too.
const MOST_CARVED_OUT: u64 = 2 << 30;

pub(super) struct Cards {
    root: PathBuf,
    cards: Vec<Card>,
}

struct Card {
    name: String,
    folder: PathBuf,
    /// On the PCI bus, by which a process's files name it.
    address: String,
    regions: &'static [&'static str],
}

impl Cards {
    pub(super) fn find(root: &Path) -> Self {
        let mut cards: Vec<Card> =
            entries(root.join("sys/class/drm")).filter_map(Card::at).collect();
        cards.sort_by(|one, other| one.name.cmp(&other.name));
        Self { root: root.to_owned(), cards }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.cards.is_empty()
    }

    pub(super) fn read(&self, job: &[u32]) -> Vec<Reading> {
        let clients = if self.is_empty() { Vec::new() } else { self.clients(job) };
        self.cards.iter().filter_map(|card| card.read(&clients)).collect()
    }

    /// Each once, though workers inherit them and a process may open one many times.
    fn clients(&self, job: &[u32]) -> Vec<Counters> {
        let mut clients = BTreeMap::new();
        for process in job.iter().map(|pid| self.root.join(format!("proc/{pid}"))) {
            let is_device =
                |link: &PathBuf| fs::read_link(link).is_ok_and(|file| file.starts_with("/dev/dri"));
            for link in entries(process.join("fd")).filter(is_device) {
                let info = Counters::read(
                    process.join("fdinfo").join(link.file_name().unwrap_or_default()),
                );
                clients.insert(
                    (info.word("drm-pdev:").map(str::to_owned), info.get("drm-client-id:")),
                    info,
                );
            }
        }
        clients.into_values().collect()
    }
}

impl Card {
    fn at(entry: PathBuf) -> Option<Self> {
        // A card's connectors are listed beside it, as `card0-DP-1`.
        let number: u32 = entry.file_name()?.to_str()?.strip_prefix("card")?.parse().ok()?;
        let folder = entry.join("device").canonicalize().ok()?;
        let own = counter(&folder, "vram", "total")?;
        Some(Self {
            name: format!("AMD card{number}"),
            address: folder.file_name()?.to_str()?.to_owned(),
            regions: if own <= MOST_CARVED_OUT { &["vram", "gtt"] } else { &["vram"] },
            folder,
        })
    }

    fn read(&self, clients: &[Counters]) -> Option<Reading> {
        let total = |figure| {
            self.regions
                .iter()
                .map(|region| counter(&self.folder, region, figure))
                .sum::<Option<u64>>()
        };
        let of_client = |client: &Counters| -> u64 {
            let held = |region| {
                let named = |form| client.bytes(&format!("drm-{form}-{region}:"));
                named("resident").or(named("memory"))
            };
            self.regions.iter().filter_map(held).sum()
        };
        let own = clients.iter().filter(|client| client.word("drm-pdev:") == Some(&self.address));
        Some(Reading {
            name: self.name.clone(),
            size: total("total")?,
            used: total("used")?,
            own: own.map(of_client).sum(),
            foreign: 0,
        })
    }
}

fn counter(folder: &Path, region: &str, figure: &str) -> Option<u64> {
    fs::read_to_string(folder.join(format!("mem_info_{region}_{figure}"))).ok()?.trim().parse().ok()
}

fn entries(folder: PathBuf) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::symlink;

    use super::*;

    const GIB: u64 = 1 << 30;
    const ADDRESS: &str = "0000:03:00.0";

    /// What is read of one card with this much memory of its own, and a job that has it open twice.
    fn read(vram: u64, fdinfo: &str) -> Vec<Reading> {
        let root = tempfile::tempdir().unwrap();
        let path = |name: &str| {
            let path = root.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            path
        };
        for (name, bytes) in [
            ("vram_total", vram),
            ("vram_used", vram / 2),
            ("gtt_total", 32 * GIB),
            ("gtt_used", 8 * GIB),
        ] {
            fs::write(
                path(&format!("sys/devices/{ADDRESS}/mem_info_{name}")),
                format!("{bytes}\n"),
            )
            .unwrap();
        }
        for entry in ["card1", "card1-DP-1", "renderD128"] {
            let device = path(&format!("sys/devices/{ADDRESS}"));
            symlink(device, path(&format!("sys/class/drm/{entry}/device"))).unwrap();
        }
        for pid in [7, 8] {
            symlink("/dev/dri/renderD128", path(&format!("proc/{pid}/fd/5"))).unwrap();
            let info =
                format!("drm-driver:\tamdgpu\ndrm-client-id:\t42\ndrm-pdev:\t{ADDRESS}\n{fdinfo}");
            fs::write(path(&format!("proc/{pid}/fdinfo/5")), info).unwrap();
        }
        Cards::find(root.path()).read(&[7, 8])
    }

    #[test]
    fn a_card_is_read_once_and_so_is_a_client_that_workers_share() {
        let name = "AMD card1".to_owned();
        let card = Reading { name, size: 24 * GIB, used: 12 * GIB, own: 3 * GIB, foreign: 0 };
        assert_eq!(
            read(24 * GIB, "drm-resident-vram:\t3072 MiB\ndrm-resident-gtt:\t4 KiB\n"),
            [card]
        );
    }

    #[test]
    fn a_card_within_the_processor_has_its_share_of_ram_too() {
        let card = &read(GIB, "drm-memory-vram:\t1024 KiB\ndrm-memory-gtt:\t2048 KiB\n")[0];
        assert_eq!((card.size, card.own), (33 * GIB, 3 << 20));
    }
}
