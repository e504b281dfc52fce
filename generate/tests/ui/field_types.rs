use quickfuzz_generate::Generate;

#[derive(Generate)]
struct Fields {
    #[generate(len = 1..)]
    not_a_list: u8,
    #[generate(lie)]
    not_optional: u8,
}

fn main() {}
