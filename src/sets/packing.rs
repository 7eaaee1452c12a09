//! Compact storage for the parts of a pack, which every visitor of a page downloads.

use std::io::{Read, Write};

use ndarray::Array2;

use crate::Result;
use crate::model_file::{ModelReader, ModelWriter, damaged, ensure};
use crate::nn::CoarseTable;
use crate::table::limits;

pub(super) fn write_bytes(file: &mut ModelWriter, name: &str, bytes: &[u8]) {
    let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::best());
    file.vector(name, &encoder.write_all(bytes).and_then(|()| encoder.finish()).expect("memory takes every write"));
}

/// Fails on more than `most` bytes, so that a part cannot unpack to more than the others leave room for.
pub(super) fn read_bytes(file: &ModelReader, name: &str, most: usize) -> Result<Vec<u8>> {
    let (packed, mut bytes) = (file.vector::<u8>(name)?, Vec::new());
    let mut decoder = flate2::read::ZlibDecoder::new(&packed[..]).take(most as u64 + 1);
    decoder.read_to_end(&mut bytes).map_err(|_| damaged(name))?;
    ensure(bytes.len() <= most, name).map(|()| bytes)
}

/// Small numbers. Each of their four bytes goes to a stream of its own, where the nearly constant ones cost nothing.
pub(super) fn write_numbers(file: &mut ModelWriter, name: &str, numbers: impl Iterator<Item = u32>) {
    let numbers: Vec<u32> = numbers.collect();
    let places = numbers.iter().max().map_or(1, |largest| largest.max(&1).ilog2() / 8 + 1);
    for place in 0..places {
        let bytes: Vec<u8> = numbers.iter().map(|number| (number >> (8 * place)) as u8).collect();
        write_bytes(file, &format!("{name}.{place}"), &bytes);
    }
}

pub(super) fn read_numbers(file: &ModelReader, name: &str, most: usize) -> Result<Vec<u32>> {
    let mut numbers: Vec<u32> = read_bytes(file, &format!("{name}.0"), most)?.into_iter().map(u32::from).collect();
    for place in (1..4).take_while(|place| file.has(&format!("{name}.{place}"))) {
        let bytes = read_bytes(file, &format!("{name}.{place}"), numbers.len())?;
        ensure(bytes.len() == numbers.len(), name)?;
        numbers.iter_mut().zip(bytes).for_each(|(number, byte)| *number |= u32::from(byte) << (8 * place));
    }
    Ok(numbers)
}

/// The steps between ascending numbers.
pub(super) fn gaps(ascending: &[u32]) -> impl Iterator<Item = u32> {
    ascending.iter().scan(0, |last, &number| Some(number - std::mem::replace(last, number)))
}

/// Undoes [`gaps`] in place.
pub(super) fn add_up(gaps: &mut [u32]) {
    let mut total = 0u32;
    for gap in gaps {
        total = total.saturating_add(*gap);
        *gap = total;
    }
}

/// Lines of text, each stored as the length that it shares with the one before, and the rest.
pub(super) fn write_texts<'a>(file: &mut ModelWriter, name: &str, texts: impl Iterator<Item = &'a str>) {
    let (mut shared, mut rests, mut last) = (Vec::new(), String::new(), "");
    for text in texts {
        let length =
            text.floor_char_boundary(text.bytes().zip(last.bytes()).take(255).take_while(|(a, b)| a == b).count());
        shared.push(length as u8);
        rests.extend([&text[length..], "\n"]);
        last = text;
    }
    write_bytes(file, &format!("{name}.shared"), &shared);
    write_bytes(file, &format!("{name}.rests"), rests.as_bytes());
}

pub(super) fn read_texts(file: &ModelReader, name: &str) -> Result<Vec<String>> {
    let shared = read_bytes(file, &format!("{name}.shared"), limits::ROWS.most)?;
    let rests = read_bytes(file, &format!("{name}.rests"), limits::BYTES.most)?;
    let rests = String::from_utf8(rests).map_err(|_| damaged(name))?;
    let repeated: u64 = shared.iter().copied().map(u64::from).sum();
    ensure(repeated + rests.len() as u64 <= limits::BYTES.most as u64, name)?;
    let mut texts: Vec<String> = Vec::new();
    for (&length, rest) in shared.iter().zip(rests.split_terminator('\n')) {
        let start = texts.last().map_or("", String::as_str).get(..length.into()).ok_or_else(|| damaged(name))?;
        texts.push([start, rest].concat());
    }
    ensure(texts.len() == shared.len(), name)?;
    Ok(texts)
}

/// A matrix whose width is a multiple of 8, at four bits a value, with a scale for each row.
pub(super) fn write_coarse(file: &mut ModelWriter, name: &str, matrix: &Array2<f32>) {
    let (mut exponents, mut nibbles) = (Vec::new(), Vec::new());
    for row in matrix.rows() {
        let largest = row.iter().fold(1e-6f32, |largest, value| largest.max(value.abs()));
        let exponent = ((largest / 7.5).log2() * 4.0 + 128.0).round() as u8;
        exponents.push(exponent);
        nibbles.extend(row.iter().map(|value| (value / step(exponent) + 7.5).round().clamp(0.0, 15.0) as u8));
    }
    write_bytes(file, &format!("{name}.scales"), &exponents);
    write_bytes(file, name, &nibbles.as_chunks().0.iter().map(|[low, high]| low | high << 4).collect::<Vec<u8>>());
}

fn step(exponent: u8) -> f32 {
    libm::exp2f((f32::from(exponent) - 128.0) / 4.0)
}

pub(super) fn read_coarse(file: &ModelReader, name: &str, (rows, width): (usize, usize)) -> Result<CoarseTable> {
    let exponents = read_bytes(file, &format!("{name}.scales"), rows)?;
    let bytes = read_bytes(file, name, (rows * width / 2).min(limits::CELLS.most))?;
    ensure(exponents.len() == rows && bytes.len() * 2 == rows * width, name)?;
    let steps: [f32; 256] = std::array::from_fn(|exponent| step(exponent as u8));
    Ok(CoarseTable::new(width, &bytes, exponents.iter().map(|&exponent| steps[usize::from(exponent)]).collect()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model_file::Format;

    #[test]
    fn parts_come_back() {
        let format = Format { kind: "test", version: 1 };
        let (numbers, texts) = ([0, 7, 7, 70_000, 1 << 30], ["", "café", "cafè", "x"]);
        let rows = [[0.5, -3.0, 2.0, 0.0], [0.01, 0.02, -0.02, 0.0]];
        let matrix = Array2::from_shape_fn((2, 16), |(row, column)| rows[row][column % 4]);
        let mut file = ModelWriter::default();
        write_numbers(&mut file, "numbers", gaps(&numbers));
        write_texts(&mut file, "texts", texts.into_iter());
        write_coarse(&mut file, "matrix", &matrix);
        let bytes = file.finish(format);
        let file = ModelReader::open(&bytes, format).unwrap();
        let mut read = read_numbers(&file, "numbers", 5).unwrap();
        assert_eq!(read_numbers(&file, "numbers", 4), Err(damaged("numbers.0")));
        add_up(&mut read);
        assert_eq!(read, numbers);
        assert_eq!(read_texts(&file, "texts").unwrap(), texts);
        let error = (read_coarse(&file, "matrix", (2, 16)).unwrap().to_matrix() - matrix).mapv(f32::abs);
        assert!(error.row(0).iter().all(|&error| error < 0.3) && error.row(1).iter().all(|&error| error < 0.002));
    }
}
