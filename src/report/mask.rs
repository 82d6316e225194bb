//! Keeps secrets, and on request the names of people and machines, out of a report.

mod addresses;
mod identities;
mod keys;
mod names;
mod paths;
mod random;
mod secrets;

use std::collections::HashSet;
use std::fmt;
use std::sync::{Arc, LazyLock};

use super::{Format, Style, explain_all};
use crate::parse::{self, Names};
use crate::read::{Doc, strip_escapes};
use identities::Identities;
use secrets::Secrets;

/// The logs behind a report, where a name or a secret may be marked as one though the report shows it bare.
#[derive(Clone)]
pub(crate) struct Private(Arc<[String]>);

impl Private {
    pub(crate) fn of<'a>(docs: impl Iterator<Item = &'a Doc>) -> Self {
        let text = |doc: &Doc| {
            doc.lines()
                .iter()
                .flat_map(|line| [&line.prefix, doc.slice(line.span.clone()), "\n"])
                .collect()
        };
        Self(docs.map(text).collect())
    }

    pub(super) fn texts(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(String::as_str)
    }
}

impl fmt::Debug for Private {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Private").finish_non_exhaustive()
    }
}

#[derive(Clone, Debug)]
pub(super) struct Mask {
    secrets: Secrets,
    identities: Option<Identities>,
}

impl Mask {
    pub(super) fn new(redact: bool) -> Self {
        Self { secrets: Secrets::default(), identities: redact.then(Identities::default) }
    }

    /// Notes what is private in `text`, to know it later where nothing marks it.
    pub(super) fn learn(&mut self, text: &str) {
        self.secrets.learn(text);
        self.identities.iter_mut().for_each(|identities| identities.learn(text));
    }

    /// The text as it may be shown. File and process names have not been cleaned before this.
    pub(super) fn apply(&mut self, text: &str) -> String {
        let lines: Vec<_> = text.split('\n').map(strip_escapes).collect();
        let text = self.secrets.replace(&lines.join("\n"));
        match &mut self.identities {
            Some(identities) => identities.replace(&text),
            None => text,
        }
    }

    /// Whether the text may be shown as it is. It is not counted.
    pub(super) fn spares(&self, text: &str) -> bool {
        self.clone().apply(text) == text
    }

    /// How many different things were replaced.
    pub(super) fn count(&self) -> usize {
        self.secrets.count() + self.identities.as_ref().map_or(0, Identities::count)
    }
}

/// Whether reports or frameworks use a word themselves, so that it cannot be replaced everywhere.
fn is_ordinary(word: &str) -> bool {
    static WORDS: LazyLock<HashSet<String>> = LazyLock::new(|| {
        let pages = explain_all(&Style { format: Format::Markdown, ..Style::default() });
        let known = parse::triggers(&Names {
            cards: crate::memory::card_names(),
            tells_size: |_| false,
            is_model: |_| false,
            starts_model: |_| false,
        });
        let texts = known
            .failures
            .into_iter()
            .chain(known.context)
            .chain([pages.as_str(), "site packages lib usr opt user host conda env venv tmp"]);
        let words = texts.flat_map(|text| text.split(|c: char| !c.is_ascii_alphanumeric()));
        words.map(str::to_ascii_lowercase).collect()
    });
    word.len() < 3 || WORDS.contains(&word.to_ascii_lowercase())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn redacted(text: &str) -> String {
        let mut mask = Mask::new(true);
        mask.learn(text);
        mask.apply(text)
    }

    #[test]
    fn masks_secrets_by_their_shape_or_their_name() {
        let key = "a1B2c3D4e5F6g7H8i9J0";
        for text in [
            format!("hf_{key}"),
            format!("sk-proj-{key}"),
            format!("ghp_{key}"),
            format!("AKIA{}", &key[..16].to_uppercase()),
            format!("Authorization: Bearer {key}"),
            format!("https://me:{key}@example.com/repo"),
            format!("--hub_token {key} --lr 3"),
            format!("WANDB_API_KEY={key}"),
            format!("wandb login {key}"),
            format!("--use_auth_token --hub_token {key}"),
            format!("os.environ[\"API_KEY\"] = \"{key}\""),
            format!("password: str = b'{key}'"),
            format!("SECRET_KEY_BASE=a&{key}"),
            format!("redis://me:a/{key}@cache"),
            format!("login(\"{key}\")"),
            format!("--db_pass {key}"),
            format!("get(url, auth=('me', '{key}'))"),
            format!("https://example.com/blob?sv=1&sig={key}"),
            format!("{{\"db_password\": \"two words {key}\"}}"),
            format!("['--api-key', '{key}']"),
            format!("wandb.login(key='{key}')"),
            format!("curl -sS -u me:{key} https://example.com"),
            format!("os.environ.setdefault('HF_TOKEN', '{key}')"),
            format!("OPENAI_API_KEY_PROD={key}"),
            format!("aws_access_key_id = {key}"),
            format!("https://{key}@example.com/repo"),
            format!("run({key})"),
        ] {
            let mut mask = Mask::new(false);
            assert!(!mask.apply(&text).to_lowercase().contains("c3d4e5"), "{text}");
            assert_eq!(mask.count(), 1, "{text}");
        }
    }

    #[test]
    fn masks_a_short_secret_by_its_key_alone() {
        for text in [
            "--hf_key sesame",
            "GH_PAT=sesame",
            "DB_PW=sesame",
            "PASS=sesame",
            "--password '$sesame'",
            "--password=ab,sesame",
            "/a?key=sesame&b=1",
            "/a?X-Goog-Signature=sesame",
            "Cookie: a=1; id=sesame",
            "https://sesame@git.example/x",
            "sshpass -p sesame",
            "--proxy bob:sesame@proxy:80",
            "docker login -u bob -p sesame",
            "ftp.login('bob', 'sesame')",
            "conf.set('s3a.secret.key', 'sesame')",
        ] {
            assert!(!Mask::new(false).apply(text).contains("sesame"), "{text}");
        }
    }

    #[test]
    fn learns_a_user_from_each_place_that_shows_one() {
        for place in [
            "/home/users/jdoe/a",
            "/homes/jdoe",
            "/u/jdoe/a",
            r"c:\users\jdoe\a",
            "/global/homes/j/jdoe/a",
            "/home1/01234/jdoe",
            "/home/CORP/jdoe/a",
            "/home/lab/j/jdoe",
            "/disk2/jdoe/miniconda3/bin",
            "/media/jdoe/disk",
            r"PS C:\Users\jdoe> ls",
            r"\\wsl.localhost\Ubuntu\home\jdoe",
            "Books-Pro:dir jdoe$ ls",
            "sudo -u jdoe ls",
            "/scratch/gpfs/jdoe/a",
            "jdoe@box dir % ls",
            "[jdoe@box dir]$ ls",
            "USER=jdoe",
            "uid=1000(jdoe)",
            "wandb: Currently logged in as: jdoe",
            "ssh jdoe@box",
            "jdoe@lab.example",
        ] {
            let text = redacted(&format!("{place}\nrun-JDoe_7 by jdoe"));
            assert!(!text.to_lowercase().contains("jdoe") && text.contains("_7 by user"), "{text}");
        }
    }

    #[test]
    fn on_a_shared_disk_a_folder_that_may_be_a_persons_is_masked_and_a_model_is_not() {
        assert_eq!(
            redacted("/raid/jdoe/a.py /mnt/nvme/jdoe/a.py"),
            "/raid/user1/a.py /mnt/nvme/user1/a.py"
        );
        let text = "/scratch/Qwen2.5-1.5B /scratch/models/gpt2 /data/llama-7b/config.json /opt/miniconda3/lib";
        assert_eq!(redacted(text), text);
    }

    #[test]
    fn a_name_that_is_also_a_word_is_masked_only_where_a_name_stands() {
        assert_eq!(
            redacted("/home/max/a /data/max/b max_split_size_mb"),
            "/home/user1/a /data/user1/b max_split_size_mb"
        );
        assert_eq!(
            redacted("/home/torch/lib/site-packages/torch/a"),
            "/home/user1/lib/site-packages/torch/a"
        );
    }

    #[test]
    fn keeps_models_operators_and_figures_that_mix_letters_and_digits() {
        let text = "Qwen2VLForConditionalGeneration Conv2DBackpropFilter EfficientNetV2B3 DeepSeek-R1-0528-w4a8-per-channel 7981694976GpuMinChunkSize \
    anon-rss:486400000kB 0x7f5884df817a0000 2.5.1+cu124 gemma-3-27b-it-BF16-00001-of-00002 20260613T193500JST num_token=4096";
        assert_eq!(redacted(text), text);
    }

    #[test]
    fn leaves_what_only_sounds_like_a_secret() {
        let text = "max_new_tokens=512 tokenizer=gpt2 pad_token='<pad>' hub_token=None \
            key=key_states token=args.token task-specific-finetuning-run pad_token_id=50256 \
            MAX_TOKEN_LENGTH=4096 token_type_ids=segments secret_file=/run/secrets/hub1";
        assert_eq!(redacted(text), text);
    }

    #[test]
    fn replaces_each_name_the_same_way_throughout() {
        assert_eq!(
            redacted(r"/home/ana/x /scratch/ana/y C:\Users\Bo Li\z /Users/ana"),
            r"/home/user1/x /scratch/user1/y C:\Users\user2\z /Users/user1"
        );
        assert_eq!(
            redacted("srun: error: gpu-07: task 0; host: gpu-08; gpu-07 again"),
            "srun: error: host1: task 0; host: host2; host1 again"
        );
        assert_eq!(
            redacted("10.1.2.3:29500, 10.1.2.4, 10.1.2.3, fe80::1a2b, a.b@lab.example"),
            "ip1:29500, ip2, ip1, ip3, email1"
        );
    }

    #[test]
    fn keeps_versions_and_library_paths() {
        let text = "cuDNN 8.9.2.26, tensorrt==10.0.1.6, /usr/lib/python3.11/site-packages/torch 127.0.0.1 std::bad_alloc";
        assert_eq!(redacted(text), text);
    }
}
