//! A pack: a knowledge base compiled for Sets, and its file.

use std::rc::Rc;

use super::ValueType;
use super::hierarchy::NO_CLASS;
use super::lexicon::Lexicon;
use super::names::sample_names;
use super::own_classes::OwnClasses;
use super::profile::SAMPLE;
use super::recogniser::Recogniser;
use super::study::{SetMethod, Study};
use crate::model_file::{Format, ModelReader, ModelWriter};
use crate::{Error, ErrorCode, Result};

const FORMAT: Format = Format { kind: "pack", version: 1 };

/// A knowledge base compiled for Sets. It is cheap to clone.
///
/// The built-in knowledge comes as two packs, so that a page loads only the one that it needs.
#[derive(Clone, Debug)]
pub enum Pack {
    /// Classifies columns.
    #[doc(hidden)]
    Classes(Rc<Recogniser>),
    /// Expands sets.
    #[doc(hidden)]
    Names(Rc<Lexicon>),
    /// Compiled from a user's lists; does both.
    #[doc(hidden)]
    Own(Rc<(Lexicon, OwnClasses)>),
    /// One of the published methods.
    #[doc(hidden)]
    Study(Rc<Study>),
}

impl Pack {
    #[doc(hidden)]
    pub fn own(lexicon: Lexicon) -> Self {
        let classes = OwnClasses::new(&lexicon);
        Self::Own(Rc::new((lexicon, classes)))
    }

    /// Opens the bytes of an `.xmatch` file. `name` is for messages.
    pub fn load(name: &str, bytes: &[u8]) -> Result<Self> {
        let read = |file: ModelReader| {
            Ok(match file.json::<String>("content")?.as_str() {
                "classes" => Self::Classes(Recogniser::read(&file)?.into()),
                "names" => Self::Names(Lexicon::read(&file)?.into()),
                "own" => {
                    let lexicon = Lexicon::read(&file)?;
                    super::compile::check_class_count(lexicon.classes().count())?;
                    Self::own(lexicon)
                }
                _ => Self::Study(Study::read(&file)?.into()),
            })
        };
        ModelReader::open(bytes, FORMAT).and_then(read).map_err(|error| error.in_file(name))
    }

    /// The bytes of an `.xmatch` file.
    pub fn save(&self) -> Vec<u8> {
        let mut file = ModelWriter::default();
        let (content, ()) = match self {
            Self::Classes(recogniser) => ("classes", recogniser.write(&mut file)),
            Self::Names(lexicon) => ("names", lexicon.write(&mut file)),
            Self::Own(own) => ("own", own.0.write(&mut file)),
            Self::Study(study) => ("study", study.write(&mut file)),
        };
        file.json("content", &content);
        file.finish(FORMAT)
    }
}

/// The packs that a call may use. Where two can answer, the earlier one does.
#[derive(Clone, Copy)]
pub struct Packs<'a>(pub &'a [Pack]);

impl<'a> Packs<'a> {
    #[doc(hidden)]
    pub fn recogniser(self) -> Option<&'a Recogniser> {
        self.0.iter().find_map(|pack| if let Pack::Classes(recogniser) = pack { Some(&**recogniser) } else { None })
    }

    pub(super) fn lexicons(self) -> impl DoubleEndedIterator<Item = &'a Lexicon> {
        self.0.iter().filter_map(|pack| match pack {
            Pack::Names(lexicon) => Some(&**lexicon),
            Pack::Own(own) => Some(&own.0),
            _ => None,
        })
    }

    pub(super) fn own_classes(self) -> impl Iterator<Item = &'a OwnClasses> {
        self.0.iter().filter_map(|pack| if let Pack::Own(own) = pack { Some(&own.1) } else { None })
    }

    pub(super) fn own_class(self, name: &str) -> Option<(&'a OwnClasses, usize)> {
        self.own_classes().find_map(|own| Some((own, own.find(name)?)))
    }

    pub(super) fn study(self, method: SetMethod) -> Result<&'a Study> {
        let mut studies =
            self.0.iter().filter_map(|pack| if let Pack::Study(study) = pack { Some(&**study) } else { None });
        studies.find(|study| study.encoder.method == method).ok_or_else(|| {
            let message = format!("{method} needs a pack that was trained for it; `cargo lab sets study` writes one");
            Error::new(ErrorCode::InvalidOption, message)
        })
    }

    pub(super) fn need_recogniser(self) -> Result<&'a Recogniser> {
        self.recogniser().ok_or_else(|| Error::new(ErrorCode::InvalidOption, "this needs the built-in pack as well"))
    }

    /// Every class that a column can be given, sorted.
    pub fn class_names(self) -> Vec<String> {
        let known = self
            .recogniser()
            .into_iter()
            .flat_map(|recogniser| &recogniser.classes.nodes)
            .map(|node| node.name.as_str());
        let names =
            known.chain(self.own_classes().flat_map(OwnClasses::names)).chain(ValueType::ALL.map(|kind| kind.name()));
        let mut names: Vec<String> = names.filter(|&name| name != NO_CLASS).map(str::to_owned).collect();
        names.sort_unstable();
        names.dedup();
        names
    }
}

/// One unit vector for a set of names, whatever their order. Sets of one kind have a large dot product.
pub fn embed_set(names: &[impl AsRef<str>], packs: Packs, method: Option<SetMethod>) -> Result<Vec<f32>> {
    let names = sample_names(names.iter().map(AsRef::as_ref), 16 * SAMPLE);
    if names.is_empty() {
        return Err(Error::new(ErrorCode::EmptyInput, "give at least one name"));
    }
    match method {
        Some(method) => packs.study(method)?.encoder.embed(&names),
        None => packs.need_recogniser()?.embed(&names),
    }
}
