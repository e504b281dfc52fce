//! No run inherits what an earlier one did to the address space.

use crate::common::{Finished, Folder};

#[test]
fn no_change_to_the_address_space_invents_a_crash() {
    let folder = Folder::without_gdb();
    folder.compile("remapping");
    let deeds = "protect patch poke map-over map-anew move-over drop wipe lock lock-all hide \
        small-pages barrier attach";
    for deed in deeds.split(' ') {
        let options = format!("--engine preload -t 12 -o {deed}");
        folder.fuzz(&format!("./remapping {deed}"), &options).accepts_every_run();
    }
}

#[test]
fn nor_does_one_for_an_unprivileged_user() {
    let folder = Folder::new();
    folder.compile("remapping");
    let line = ["gif", "./remapping patch", "--engine=preload", "-t12", "-j1", "--timeout=100s"];
    Finished::of(folder.unprivileged().args(line).arg("--json")).accepts_every_run();
}

#[test]
fn a_guard_page_that_one_run_opens_hides_no_later_crash() {
    let folder = Folder::with_c(
        "static volatile char *guard;
        __attribute__((constructor)) void early(void) {
            guard = mmap(0, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        }
        int main(int c, char **v) {
            if (size(v[1]) % 2 == 0) mprotect((void *)guard, 4096, PROT_READ);
            return size(v[1]) % 8 == 5 ? *guard : 0;
        }",
    );
    let [fresh, served] = ["spawn", "preload"].map(|engine| {
        let campaign = folder.fuzz("./t @@", &format!("--engine {engine} -t 100 -o {engine}"));
        campaign.exits(1).findings()[0]["count"].clone()
    });
    assert_eq!(fresh, served);
}
