//! The `.xmatch` file: safetensors, with the model's kind, format version and checksum in the metadata.

// Public for the lab, and not a stable interface.
#![doc(hidden)]

use std::collections::HashMap;

use half::f16;
use ndarray::Array2;
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{Error, ErrorCode, Result};

// One key holds all the facts because safetensors writes its metadata in hash order, and files must be repeatable.
const METADATA_KEY: &str = "crossmatch";

/// What a file holds, and which layout of it.
#[derive(Clone, Copy, Debug)]
pub struct Format<'a> {
    pub kind: &'a str,
    pub version: u32,
}

#[derive(Serialize, Deserialize)]
struct Metadata<'a> {
    kind: &'a str,
    version: u32,
    /// The first files had none.
    checksum: Option<u32>,
}

/// The CRC-32 of each tensor's name and bytes, in the order of their names.
fn checksum(mut tensors: Vec<(&str, &[u8])>) -> u32 {
    tensors.sort_unstable_by_key(|&(name, _)| name);
    let mut sum = crc32fast::Hasher::new();
    tensors.into_iter().flat_map(|(name, bytes)| [name.as_bytes(), bytes]).for_each(|bytes| sum.update(bytes));
    sum.finalize()
}

/// A number that a tensor can hold.
pub trait Element: Copy {
    const DTYPE: Dtype;
    fn encode(values: &[Self]) -> Vec<u8>;
    fn decode(bytes: &[u8]) -> Vec<Self>;
    fn is_finite(self) -> bool;
}

macro_rules! elements {
    ($($type:ty => $dtype:ident),*) => {$(
        impl Element for $type {
            const DTYPE: Dtype = Dtype::$dtype;
            fn encode(values: &[Self]) -> Vec<u8> {
                values.iter().map(|value| value.to_le_bytes()).collect::<Vec<_>>().into_flattened()
            }
            fn decode(bytes: &[u8]) -> Vec<Self> {
                bytes.as_chunks().0.iter().map(|chunk| Self::from_le_bytes(*chunk)).collect()
            }
            fn is_finite(self) -> bool {
                f64::from(self).is_finite()
            }
        }
    )*};
}
elements!(u8 => U8, i8 => I8, u16 => U16, u32 => U32, f16 => F16, f32 => F32);

/// The error for a file whose `part` is missing or does not fit the rest.
pub fn damaged(part: &str) -> Error {
    Error::new(ErrorCode::InvalidModel, format!("the model file is damaged (in \"{part}\"); save or download it again"))
}

/// Fails with [`damaged`] unless `part` is consistent.
pub(crate) fn ensure(is_consistent: bool, part: &str) -> Result<()> {
    if is_consistent { Ok(()) } else { Err(damaged(part)) }
}

#[derive(Default)]
pub struct ModelWriter {
    tensors: Vec<(String, Dtype, Vec<usize>, Vec<u8>)>,
}

impl ModelWriter {
    pub fn tensor<T: Element>(&mut self, name: &str, shape: &[usize], values: &[T]) {
        self.tensors.push((name.to_owned(), T::DTYPE, shape.to_vec(), T::encode(values)));
    }

    pub fn vector<T: Element>(&mut self, name: &str, values: &[T]) {
        self.tensor(name, &[values.len()], values);
    }

    pub fn matrix<T: Element>(&mut self, name: &str, values: &Array2<T>) {
        self.tensor(name, values.shape(), &values.iter().copied().collect::<Vec<_>>());
    }

    /// Stores names, settings and other structured values as the bytes of their JSON.
    pub fn json(&mut self, name: &str, value: &impl Serialize) {
        let bytes = serde_json::to_vec(value).expect("model parts have string keys");
        self.tensors.push((name.to_owned(), Dtype::U8, vec![bytes.len()], bytes));
    }

    pub fn finish(self, format: Format) -> Vec<u8> {
        let views = self.tensors.iter().map(|(name, dtype, shape, bytes)| {
            (name, TensorView::new(*dtype, shape.clone(), bytes).expect("the shape fits the values"))
        });
        let checksum = checksum(self.tensors.iter().map(|(name, .., bytes)| (name.as_str(), &bytes[..])).collect());
        let metadata = Metadata { kind: format.kind, version: format.version, checksum: Some(checksum) };
        let format = serde_json::to_string(&metadata).expect("metadata is plain data");
        safetensors::serialize(views, Some(HashMap::from([(METADATA_KEY.to_owned(), format)])))
            .expect("the header is small")
    }
}

pub struct ModelReader<'a> {
    tensors: SafeTensors<'a>,
}

impl<'a> ModelReader<'a> {
    pub fn open(bytes: &'a [u8], expected: Format) -> Result<Self> {
        let invalid = |message: String| Error::new(ErrorCode::InvalidModel, message);
        let foreign = || invalid("this is not a Crossmatch model file, or it was cut short".into());
        let (_, header) = SafeTensors::read_metadata(bytes).map_err(|_| foreign())?;
        let format = header.metadata().as_ref().and_then(|metadata| metadata.get(METADATA_KEY)).ok_or_else(foreign)?;
        let Metadata { kind, version, checksum: stored } = serde_json::from_str(format).map_err(|_| foreign())?;
        if kind != expected.kind {
            return Err(invalid(format!("this is a \"{kind}\" model, where a \"{}\" model is needed", expected.kind)));
        }
        if version != expected.version {
            return Err(invalid(format!(
                "this model has format version {version}, and this release reads version {}; update Crossmatch",
                expected.version
            )));
        }
        let tensors = SafeTensors::deserialize(bytes).map_err(|_| foreign())?;
        let found = || checksum(tensors.iter().map(|(name, view)| (name, view.data())).collect());
        ensure(stored.is_none_or(|stored| stored == found()), "checksum")?;
        Ok(Self { tensors })
    }

    pub fn has(&self, name: &str) -> bool {
        self.tensors.tensor(name).is_ok()
    }

    pub fn names(&self) -> Vec<&str> {
        self.tensors.names()
    }

    fn view(&self, name: &str, dtype: Dtype) -> Result<TensorView<'a>> {
        self.tensors.tensor(name).ok().filter(|view| view.dtype() == dtype).ok_or_else(|| damaged(name))
    }

    /// A tensor's values, flattened. All are finite.
    pub fn vector<T: Element>(&self, name: &str) -> Result<Vec<T>> {
        let values = T::decode(self.view(name, T::DTYPE)?.data());
        ensure(values.iter().all(|value| value.is_finite()), name).map(|()| values)
    }

    pub fn matrix<T: Element>(&self, name: &str) -> Result<Array2<T>> {
        let &[rows, columns] = self.view(name, T::DTYPE)?.shape() else { return Err(damaged(name)) };
        Array2::from_shape_vec((rows, columns), self.vector(name)?).map_err(|_| damaged(name))
    }

    pub fn json<T: DeserializeOwned>(&self, name: &str) -> Result<T> {
        serde_json::from_slice(self.view(name, Dtype::U8)?.data()).map_err(|_| damaged(name))
    }
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;

    const FORMAT: Format = Format { kind: "test", version: 1 };

    fn sample(format: Format) -> Vec<u8> {
        let mut writer = ModelWriter::default();
        writer.matrix("weights", &array![[1.5f32, -2.0], [0.0, 4.0]]);
        writer.vector("broken", &[f32::NAN]);
        writer.json("names", &["é", "b"]);
        writer.finish(format)
    }

    #[test]
    fn parts_come_back_as_written() {
        let bytes = sample(FORMAT);
        let reader = ModelReader::open(&bytes, FORMAT).unwrap();
        assert_eq!(reader.matrix::<f32>("weights").unwrap(), array![[1.5, -2.0], [0.0, 4.0]]);
        assert_eq!(reader.json::<Vec<String>>("names").unwrap(), ["é", "b"]);
        assert_eq!(reader.vector::<u32>("weights").unwrap_err(), damaged("weights"));
        assert_eq!(reader.vector::<f32>("broken").unwrap_err(), damaged("broken"));
    }

    #[test]
    fn wrong_files_say_why() {
        let mut changed = sample(FORMAT);
        *changed.last_mut().unwrap() ^= 1;
        let cases = [
            (changed, "damaged"),
            (b"<!doctype html><title>404</title>".to_vec(), "not a Crossmatch model"),
            (sample(FORMAT)[..60].to_vec(), "cut short"),
            (sample(Format { kind: "other", version: 1 }), "a \"other\" model"),
            (sample(Format { kind: "test", version: 2 }), "format version 2"),
        ];
        for (bytes, cause) in cases {
            let error = ModelReader::open(&bytes, FORMAT).err().unwrap();
            assert!(error.code == ErrorCode::InvalidModel && error.message.contains(cause), "{error}");
        }
    }
}
