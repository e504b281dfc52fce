//! The names of findings' folders.

/// The longest readable part of an ID.
const SLUG_LENGTH: usize = 48;

/// A name such as `memory-error-in-draw-frame-5b1c07e94a2d`, which is the same on every machine.
pub(crate) fn identify(signature: &str) -> String {
    let innermost = signature.split(" < ").next().unwrap_or_default().to_ascii_lowercase();
    let words = innermost.split(|letter: char| !letter.is_ascii_alphanumeric());
    let mut slug = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
    slug.truncate(SLUG_LENGTH);
    let id = format!("{}-{:012x}", slug.trim_end_matches('-'), fnv1a(signature.as_bytes()) >> 16);
    id.trim_start_matches('-').to_owned()
}

/// Whether it is made of lower-case letters, digits and inner hyphens.
pub(super) fn is_plain(id: &str) -> bool {
    let is_word = |word: &str| {
        !word.is_empty() && word.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9'))
    };
    id.split('-').all(is_word)
}

/// The standard library's hashes may change between releases, and IDs must not.
pub(crate) fn fnv1a(bytes: &[u8]) -> u64 {
    let step = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    // The padding carries the last bytes' influence into the high bits, which are the ones used.
    bytes.iter().copied().chain([0; 4]).fold(0xcbf2_9ce4_8422_2325, step)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn id(key: &str) -> String {
        identify(key)
    }

    #[test]
    fn ids_never_change() {
        assert_eq!(id("SIGFPE in f a.c:1 < main a.c:9"), "sigfpe-in-f-a-c-1-0fe1c58eddc9");
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn an_id_is_one_plain_word_that_depends_on_the_whole_key(key in "(?s).{0,200}") {
            let plain = id(&key);
            prop_assert!(plain.len() <= 64 && is_plain(&plain));
            prop_assert_ne!(&plain, &id(&format!("{key}!")));
        }
    }
}
