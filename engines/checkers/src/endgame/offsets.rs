//! How both versions of the file go on after their label: the file's length, a table of offsets, and the chunks that
//! these point to.

pub const WORD: usize = size_of::<u32>();

/// Appends all three to a label. The file's length counts `trailer` more bytes, which the caller adds.
pub fn append(bytes: &mut Vec<u8>, chunks: &[Vec<u8>], trailer: usize) {
    let mut offset = bytes.len() + size_of::<u64>() + WORD * (chunks.len() + 1);
    let file_length = offset + chunks.iter().map(Vec::len).sum::<usize>() + trailer;
    bytes.reserve_exact(file_length - bytes.len());
    bytes.extend((file_length as u64).to_le_bytes());
    for length in chunks.iter().map(Vec::len).chain([0]) {
        bytes.extend(u32::try_from(offset).expect("a file is under 4 GB").to_le_bytes());
        offset += length;
    }
    chunks.iter().for_each(|chunk| bytes.extend(chunk));
}

/// One chunk of a file whose offsets start at `table`.
#[inline(always)]
pub fn chunk(bytes: &[u8], table: usize, number: usize) -> Option<&[u8]> {
    let offset = |number: usize| {
        let word = bytes.get(table + WORD * number..)?.first_chunk()?;
        Some(u32::from_le_bytes(*word) as usize)
    };
    bytes.get(offset(number)?..offset(number + 1)?)
}
