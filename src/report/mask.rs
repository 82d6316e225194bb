//! Keeps secrets, and on request the names of people and machines, out of a report.

mod identities;
mod secrets;

use std::collections::HashSet;

use crate::read::strip_escapes;
use identities::Identities;

#[derive(Debug)]
pub(super) struct Mask {
    secrets: HashSet<String>,
    identities: Option<Identities>,
}

impl Mask {
    pub(super) fn new(redact: bool) -> Self {
        Self { secrets: HashSet::new(), identities: redact.then(Identities::default) }
    }

    /// Notes the names in `text`, to know them later where nothing marks them as names.
    pub(super) fn learn(&mut self, text: &str) {
        self.identities.iter_mut().for_each(|identities| identities.learn(text));
    }

    /// The text as it may be shown. File and process names have not been cleaned before this.
    pub(super) fn apply(&mut self, text: &str) -> String {
        let lines: Vec<_> = text.split('\n').map(strip_escapes).collect();
        let text = secrets::mask(lines.join("\n"), &mut self.secrets);
        match &mut self.identities {
            Some(identities) => identities.replace(text),
            None => text,
        }
    }

    /// How many different things were replaced.
    pub(super) fn count(&self) -> usize {
        self.secrets.len() + self.identities.as_ref().map_or(0, Identities::count)
    }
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
        ] {
            let mut mask = Mask::new(false);
            assert!(!mask.apply(&text).to_lowercase().contains("c3d4e5"), "{text}");
            assert_eq!(mask.count(), 1, "{text}");
        }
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
