use quickfuzz_generate::Generate;

#[derive(Generate)]
enum Misspelt {
    #[generate(wieght = 2)]
    A,
}

#[derive(Generate)]
struct NoValue(#[generate(range)] u8);

#[derive(Generate)]
struct TooLikely(#[generate(chance = 1.5)] bool);

#[derive(Generate)]
struct Rivals(#[generate(lie, chance = 0.5)] bool);

#[derive(Generate)]
enum AllLies {
    #[generate(lie)]
    A,
}

#[derive(Generate)]
enum Endless {
    One(Box<Endless>),
    Two(Box<Self>, Box<Self>),
}

fn main() {}
