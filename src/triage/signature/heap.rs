//! Signs a heap error by where its block was allocated, so that one overrun block is one finding
//! wherever it is read.

use super::clues::MEMORY_ERROR;
use super::helpers::{short_name, skip};
use super::{Diagnosis, Signature};
use crate::oracle::{Cause, HeapError, Outcome, Subject};
use crate::outdir::schema::Record;
use crate::stack::{self, Frame};
use crate::text;
use crate::text::pattern;
use crate::triage::printed::guard::Report;

/// A function without a name that is no longer than this may only be passing a request on.
const WRAPPER_BYTES: u64 = 128;
const MOST_NAMELESS_WRAPPERS: usize = 3;

/// The link in a heap error's signature between the error and the block's place.
const ALLOCATED_IN: &str = " of a block allocated in ";

/// What the guard's report says beyond the stack of the access.
#[derive(Clone, Debug)]
pub(in crate::triage) struct Block {
    /// Such as `reads 3 bytes past a 16-byte block allocated in f at a.c:5`.
    pub account: String,
    /// The signature that a fault at the access, or a sanitizer's report of it, would have.
    pub(super) access: Option<Signature>,
    is_only_read: bool,
}

impl Diagnosis {
    /// Turns the diagnosis of the access into that of the block.
    pub(super) fn blame_block(mut self, error: HeapError, subject: &Subject) -> Self {
        let mut report = Report::read(&self.report().unwrap_or_default());
        for stack in [&mut report.allocated, &mut report.freed] {
            skip(stack, &subject.rules.skip_frames);
        }
        let (site, freer) = (past_wrappers(&report.allocated), past_wrappers(&report.freed));
        let mut account = report.deed.clone();
        account.extend(site.first().map(|frame| format!(" allocated in {frame}")));
        account.extend(freer.first().map(|frame| format!("\nIt was freed in {frame}")));
        if report.happened.is_empty() {
            account.push_str("\nThe write was noticed later, so the stack is the allocation's");
        }
        self.block = Some(Block {
            account,
            access: (!report.happened.is_empty()).then(|| self.signature.clone()),
            is_only_read: report.deed.starts_with("reads"),
        });
        if !site.is_empty() {
            self.signature.key = super::clipped(&format!("{error}{ALLOCATED_IN}{}", places(&site)));
            (self.synonyms, self.is_vague) = Default::default();
        }
        if report.happened.is_empty() {
            self.stack = site.into_iter().cloned().collect();
        }
        self
    }

    /// Whether a run without the guard has died in a way that a heap error could explain.
    pub(in crate::triage) fn may_come_of_heap_error(&self) -> bool {
        self.verdict.outcome.bare_signal().is_some()
            && (self.signature.key.starts_with(MEMORY_ERROR) || self.is_in_allocator())
    }

    /// Whether this heap error is what makes the same input end in `crash` without the guard: the
    /// same function goes on until it faults, or glibc comes upon the damage.
    pub(in crate::triage) fn explains(&self, crash: &Self) -> bool {
        let Some(block) = &self.block else { return false };
        let culprit = |it: &Self| stack::own_frames(&it.stack).next().map(Frame::routine);
        self.verdict.outcome != Outcome::Crash(Cause::Heap(HeapError::WildAccess))
            && match crash.is_in_allocator() {
                true => !block.is_only_read,
                false => block.access.is_some() && culprit(self) == culprit(crash),
            }
    }

    /// Whether one of this and that finding is a heap error, and the other a fault at its access.
    pub(super) fn shares_access(&self, record: &Record) -> bool {
        let access = self.block.as_ref().and_then(|block| block.access.as_ref());
        access.is_some_and(|access| access.is_of(record)) || is_access(&self.signature.key, record)
    }

    fn is_in_allocator(&self) -> bool {
        let function = pattern!(r"^(?:__libc_|_int_)?(?:malloc|calloc|realloc|c?free|memalign)");
        // A tail call may have left no frame with a name.
        let message = pattern!(
            r"(?:free|malloc|realloc|_chunk)\(\): |double free or corruption|corrupted (?:size|double)"
        );
        let innermost = self.stack.iter().take_while(|frame| frame.runtime);
        innermost.filter_map(|frame| frame.function.as_ref()).any(|name| function.is_match(name))
            || (self.verdict.outcome.is_abort()
                && message.is_match(&text::last_lines(&self.verdict.run.output)))
    }
}

/// Whether `key` is that of a fault at the access of the heap error in `record`.
pub(super) fn is_access(key: &str, record: &Record) -> bool {
    record.conditions.guarded
        && key.starts_with(MEMORY_ERROR)
        && record.former_signatures.iter().flatten().any(|former| former == key)
}

/// Whether a signature is that of a block.
pub(in crate::triage) fn names_a_block(key: &str) -> bool {
    key.contains(ALLOCATED_IN)
}

/// The target's own frames, from the one that wanted the block. If all are wrappers, all of them.
fn past_wrappers(stack: &[Frame]) -> Vec<&Frame> {
    let own: Vec<_> = stack::own_frames(stack).collect();
    let first = own.iter().position(|frame| !is_named_like_a_wrapper(frame));
    own[first.unwrap_or(0)..].to_vec()
}

/// The first place, and its callers for as long as it may be a wrapper that has lost its name.
fn places(site: &[&Frame]) -> String {
    let may_be_wrapper = |frame: &&&Frame| {
        frame.function.is_none()
            && stack::function_bytes(frame).is_some_and(|it| it <= WRAPPER_BYTES)
    };
    let wrappers = site.iter().take(MOST_NAMELESS_WRAPPERS).take_while(may_be_wrapper).count();
    site.iter().take(wrappers + 1).map(|frame| frame.place()).collect::<Vec<_>>().join(" < ")
}

/// Such as `xmalloc`, `png_malloc_warn` and `g_strdup`, but not `alloc_palette`.
fn is_named_like_a_wrapper(frame: &Frame) -> bool {
    let wrapper = pattern!(&{
        let anywhere = "(?:m|c|re|z)alloc|memalign|(?:str|mem)n?dup";
        let last = "alloc(?:ate)?|(?:^x?|_|operator )(?:new|free|delete)";
        let filler =
            r"[0-9_n]|\[\]|array|block|bytes|checked|die|impl|mem|memory|or|safe|zero|zeroed";
        format!(r"(?i){anywhere}|(?:{last})(?:{filler})*$")
    });
    // A compiler names its copies of a function `f.constprop.0` and the like.
    let copied = frame.function.as_deref().and_then(|name| Some(name.split_once('.')?.0));
    short_name(frame).into_iter().chain(copied).any(|name| wrapper.is_match(name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wrapper_is_named_for_allocating_and_for_no_purpose() {
        let is_wrapper = |name: &str| {
            is_named_like_a_wrapper(&Frame { function: Some(name.into()), ..Frame::default() })
        };
        let wrappers = "xmalloc png_malloc_warn _TIFFrealloc g_strdup l_alloc Pool::allocate \
            alloc_or_die xfree grab_alloc.constprop.0";
        assert_eq!(wrappers.split(' ').find(|name| !is_wrapper(name)), None);
        let others = ["alloc_palette", "read_row", "renew", "new_image", "Allocator::parse"];
        assert_eq!(others.into_iter().find(|name| is_wrapper(name)), None);
    }
}
