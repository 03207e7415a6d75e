//! Writes Parquet's mix of repeated and bit-packed runs.

/// Equal numbers become a repeated run from this many groups of eight on.
const LEAST_REPEATED_GROUPS: usize = 2;

/// Appends dictionary indices, after a byte with their width.
pub(super) fn write_indices(ids: &[u32], entries: usize, out: &mut Vec<u8>) {
    let width = entries.next_power_of_two().trailing_zeros().max(1) as usize;
    out.push(width as u8);
    let groups = ids.as_chunks::<8>().0;
    let (mut written, mut at) = (0, 0);
    while let Some(&[id, ..]) = groups.get(at) {
        let repeated = groups[at..].iter().take_while(|&&group| group == [id; 8]).count();
        if repeated >= LEAST_REPEATED_GROUPS {
            write_packed(&ids[8 * written..8 * at], width, out);
            write_header(8 * repeated, false, out);
            out.extend_from_slice(&id.to_le_bytes()[..width.div_ceil(8)]);
            written = at + repeated;
        }
        at += repeated.max(1);
    }
    write_packed(&ids[8 * written..], width, out);
}

/// Appends the definition levels of a flat column, after their length.
pub(super) fn write_validity(bits: &[u8], rows: usize, nulls: usize, out: &mut Vec<u8>) {
    let mut levels = Vec::new();
    if nulls == 0 || nulls == rows {
        write_header(rows, false, &mut levels);
        levels.push(u8::from(nulls == 0));
    } else {
        write_header(bits.len(), true, &mut levels);
        levels.extend_from_slice(bits);
    }
    out.extend_from_slice(&(levels.len() as u32).to_le_bytes());
    out.append(&mut levels);
}

fn write_packed(ids: &[u32], width: usize, out: &mut Vec<u8>) {
    if ids.is_empty() {
        return;
    }
    let groups = ids.len().div_ceil(8);
    write_header(groups, true, out);
    let start = out.len();
    // Each number is stored with a whole word, which needs room past the end.
    out.resize(start + groups * width + 8, 0);
    let packed = &mut out[start..];
    let (mut pending, mut bit) = (0_u64, 0);
    for &id in ids {
        pending |= u64::from(id) << (bit % 8);
        packed[bit / 8..][..8].copy_from_slice(&pending.to_le_bytes());
        pending >>= (bit % 8 + width) & !7;
        bit += width;
    }
    out.truncate(start + groups * width);
}

fn write_header(count: usize, is_packed: bool, out: &mut Vec<u8>) {
    let mut header = count << 1 | usize::from(is_packed);
    while header >= 0x80 {
        out.push(header as u8 | 0x80);
        header >>= 7;
    }
    out.push(header as u8);
}
