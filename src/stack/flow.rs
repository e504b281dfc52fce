//! Follows the jumps of an x86-64 function, to learn whether it can return.

use std::collections::HashSet;

use iced_x86::{Decoder, DecoderOptions, Mnemonic, OpKind};

/// Whether the function with this `code` can get from its start to its caller without passing the
/// instruction that holds the offset `barrier`. What cannot be followed counts as a way out.
pub(super) fn can_return(code: &[u8], barrier: Option<u64>) -> bool {
    let (mut starts, mut seen) = (vec![0], HashSet::new());
    while let Some(start) = starts.pop() {
        let Some(rest) = usize::try_from(start).ok().and_then(|start| code.get(start..)) else {
            return true;
        };
        // A path that runs off the end has called something that does not return.
        for instruction in Decoder::with_ip(64, rest, start, DecoderOptions::NONE) {
            let extent = instruction.ip()..instruction.next_ip();
            if !seen.insert(extent.start) || barrier.is_some_and(|at| extent.contains(&at)) {
                break;
            }
            let target = (instruction.op0_kind() == OpKind::NearBranch64)
                .then(|| instruction.near_branch_target());
            match (instruction.mnemonic(), target) {
                (Mnemonic::Ret | Mnemonic::INVALID, _) | (Mnemonic::Jmp, None) => return true,
                (Mnemonic::Ud2 | Mnemonic::Int3 | Mnemonic::Hlt, _) => break,
                (Mnemonic::Call, _) | (_, None) => {}
                (_, Some(target)) if target >= code.len() as u64 => return true,
                (mnemonic, Some(target)) => {
                    starts.push(target);
                    if mnemonic == Mnemonic::Jmp {
                        break;
                    }
                }
            }
        }
    }
    false
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const CALL: &[u8] = &[0xe8, 0, 1, 0, 0];
    const RETURN: &[u8] = &[0xc3];

    #[test]
    fn a_call_is_a_dead_end_only_if_no_jump_leads_around_it() {
        let jump_over_call: &[u8] = &[0x74, 5];
        assert!(!can_return(&[CALL, RETURN].concat(), Some(4)));
        assert!(!can_return(&[jump_over_call, CALL, CALL, RETURN].concat(), Some(11)));
        assert!(can_return(&[jump_over_call, CALL, RETURN].concat(), Some(6)));
        assert!(can_return(&[CALL, RETURN].concat(), None) && !can_return(CALL, None));
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn a_barrier_opens_no_way_out(
            code in prop::collection::vec(any::<u8>(), 0..60),
            barrier in 0_u64..60,
        ) {
            prop_assert!(can_return(&code, None) || !can_return(&code, Some(barrier)));
        }
    }
}
