//! Text in every language of a report, typed so that a missing translation does not compile.

/// A language that reports can be written in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Lang {
    /// English.
    #[default]
    En,
    /// Simplified Chinese.
    Zh,
}

/// One statement, in each language.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Translated<S> {
    pub(crate) en: S,
    pub(crate) zh: S,
}

/// Fixed text.
pub(crate) type Phrase = Translated<&'static str>;

/// Text with values filled in, built by [`tr!`].
pub(crate) type Text = Translated<String>;

impl Phrase {
    pub(crate) const fn new(en: &'static str, zh: &'static str) -> Self {
        Self { en, zh }
    }
}

impl<S: AsRef<str>> Translated<S> {
    pub(crate) fn get(&self, lang: Lang) -> &str {
        match lang {
            Lang::En => self.en.as_ref(),
            Lang::Zh => self.zh.as_ref(),
        }
    }
}

impl From<Phrase> for Text {
    fn from(phrase: Phrase) -> Self {
        Self { en: phrase.en.to_owned(), zh: phrase.zh.to_owned() }
    }
}

/// Formats one statement in English and Chinese, as `format!` would with captured variables.
///
/// Arguments after the two templates are themselves translated, and each template gets its own
/// language's version: `tr!("no {what}", "没有{what}", what)`.
macro_rules! tr {
    ($en:literal, $zh:literal $(, $part:ident)* $(,)?) => {
        $crate::vocab::Text {
            en: { $(let $part = &$part.en;)* format!($en) },
            zh: { $(let $part = &$part.zh;)* format!($zh) },
        }
    };
}
pub(crate) use tr;

/// Fills the caller's `Page` with fixed text: for each field, its English and then its Chinese.
macro_rules! page {
    ($($field:ident: $en:literal, $zh:literal;)+) => {
        Page { $($field: $crate::vocab::Phrase::new($en, $zh)),+ }
    };
}
pub(crate) use page;

impl Text {
    /// Text that is the same in every language: a figure, a name or code.
    pub(crate) fn plain(text: impl Into<String>) -> Self {
        let text = text.into();
        Self { en: text.clone(), zh: text }
    }

    pub(crate) fn join(parts: impl IntoIterator<Item = Self>, separator: &str) -> Self {
        let (en, zh): (Vec<String>, Vec<String>) =
            parts.into_iter().map(|part| (part.en, part.zh)).unzip();
        Self { en: en.join(separator), zh: zh.join(separator) }
    }
}
