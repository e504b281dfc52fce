//! The standard security handler (§7.6.3), with empty passwords so that every reader goes on.

use aes::cipher::{BlockEncrypt, KeyInit};
use aes::{Aes128Enc, Aes256Enc, Block};
use md5::{Digest, Md5};
use quickfuzz_generate::Generate;
use sha2::Sha256;

use crate::document::imaging::{Dict, Flaws, Object, dict};
use crate::parts::Checksum;

/// What a password is filled up with.
const PADDING: [u8; 32] = [
    0x28, 0xbf, 0x4e, 0x5e, 0x4e, 0x75, 0x8a, 0x41, 0x64, 0x00, 0x4e, 0x56, 0xff, 0xfa, 0x01, 0x08,
    0x2e, 0x2e, 0x00, 0xb6, 0xd0, 0x68, 0x3e, 0x80, 0x2f, 0x0c, 0xa9, 0xfe, 0x64, 0x53, 0x69, 0x7a,
];

#[derive(Generate)]
pub(super) struct Security {
    algorithm: Algorithm,
    /// Printing, changing, copying and annotating.
    #[generate(range = 0..16)]
    forbidden: i32,
    password_check: Checksum,
    /// The last block of AES is not filled as it should be.
    #[generate(lie)]
    padding: Option<u8>,
    flaws: [Flaws; 2],
}

#[derive(Clone, Copy, Generate, PartialEq)]
enum Algorithm {
    Rc4Of40Bits,
    Rc4 {
        #[generate(with = |source| *source.pick(&[16, 16, 5, 7, 12]))]
        key_len: usize,
    },
    /// Those from here on are named by a crypt filter (§7.6.5).
    FilteredRc4,
    Identity,
    Aes128,
    /// Revision 5, from Adobe's third extension level.
    Aes256,
    /// The hashes of revision 5, under the number of the one that hardened them.
    #[generate(lie)]
    FalseRevision6,
}

#[derive(Clone)]
pub(super) struct Cipher {
    algorithm: Algorithm,
    key: Vec<u8>,
    padding: Option<u8>,
}

impl Security {
    /// The cipher, and the encryption dictionary.
    pub fn set_up(&self, identifier: &[u8]) -> (Cipher, Object) {
        let (version, revision, key_len, method) = match self.algorithm {
            Algorithm::Rc4Of40Bits => (1, 2, 5, None),
            Algorithm::Rc4 { key_len } => (2, 3, key_len, None),
            Algorithm::FilteredRc4 | Algorithm::Identity => (4, 4, 16, Some("V2")),
            Algorithm::Aes128 => (4, 4, 16, Some("AESV2")),
            Algorithm::Aes256 => (5, 5, 32, Some("AESV3")),
            Algorithm::FalseRevision6 => (5, 6, 32, Some("AESV3")),
        };
        let (key, hashes) = match revision {
            ..5 => self.md5_keys(identifier, revision, key_len),
            _ => self.sha_keys(),
        };
        let used = if self.algorithm == Algorithm::Identity { "Identity" } else { "StdCF" };
        let filter = |method| dict! { CFM: method, AuthEvent: "DocOpen", Length: key_len };
        let entries = dict! {
            Filter: "Standard",
            V: version,
            R: revision,
            Length: 8 * key_len,
            P: self.permissions(),
            CF: method.map(|method| dict! { StdCF: self.flaws[1].on(filter(method)) }),
            StmF: method.and(Some(used)),
            StrF: method.and(Some(used)),
        };
        let cipher = Cipher { algorithm: self.algorithm, key, padding: self.padding };
        (cipher, self.flaws[0].on(entries.and(hashes)))
    }

    fn permissions(&self) -> i32 {
        -4 & !(self.forbidden << 2)
    }

    fn checked(&self, mut hash: Vec<u8>) -> Object {
        hash[0] = self.password_check.of(hash[0].into()) as u8;
        Object::String(hash)
    }

    /// Algorithms 2 to 5.
    fn md5_keys(&self, identifier: &[u8], revision: u8, len: usize) -> (Vec<u8>, Dict) {
        let (hashings, passes) = if revision == 2 { (0, 1) } else { (50, 20) };
        let stretched = |data: &[u8], kept: usize| {
            (0..hashings).fold(Md5::digest(data), |hash, _| Md5::digest(&hash[..kept]))[..len]
                .to_vec()
        };
        let scrambled = |key: &[u8], data: &[u8]| {
            let key = |pass: u8| key.iter().map(|byte| byte ^ pass).collect::<Vec<_>>();
            (0..passes).fold(data.to_vec(), |data, pass| rc4(&key(pass), &data))
        };
        let owner = scrambled(&stretched(&PADDING, 16), &PADDING);
        let permissions = self.permissions().to_le_bytes();
        let key = stretched(&[&PADDING, &owner[..], &permissions, identifier].concat(), len);
        let mut user = match revision {
            2 => scrambled(&key, &PADDING),
            _ => scrambled(&key, &Md5::digest([&PADDING, identifier].concat())),
        };
        user.resize(32, 0);
        (key, dict! { O: Object::String(owner), U: self.checked(user) })
    }

    fn sha_keys(&self) -> (Vec<u8>, Dict) {
        const SALT: &[u8] = b"quickfuz";

        let key = PADDING;
        // With equal salts, the hash that checks a password also wraps the key.
        let entries = |user: &[u8]| {
            let hash = Sha256::digest([SALT, user].concat());
            ([&hash, SALT, SALT].concat(), Object::String(aes_cbc(&hash, [0; 16], &key)))
        };
        let (user, user_key) = entries(&[]);
        let (owner, owner_key) = entries(&user);
        let permissions = [&i64::from(self.permissions()).to_le_bytes()[..], b"Tadb0000"].concat();
        let hashes = dict! {
            O: Object::String(owner),
            U: self.checked(user),
            OE: owner_key,
            UE: user_key,
            Perms: Object::String(aes_cbc(&key, [0; 16], &permissions)),
        };
        (key.to_vec(), hashes)
    }
}

impl Cipher {
    /// Algorithm 1, for a string or a stream of the object `number`.
    pub fn encrypt(&self, number: usize, plain: &[u8]) -> Vec<u8> {
        let object_key = |salt: &[u8]| {
            let hash = Md5::digest([&self.key, &number.to_le_bytes()[..3], &[0, 0], salt].concat());
            hash[..(self.key.len() + 5).min(16)].to_vec()
        };
        let padded_aes = |key: &[u8]| {
            let (start, missing) = ([number as u8; 16], 16 - plain.len() % 16);
            let padding = vec![self.padding.unwrap_or(missing as u8); missing];
            [&start[..], &aes_cbc(key, start, &[plain, &padding].concat())].concat()
        };
        match self.algorithm {
            Algorithm::Identity => plain.to_vec(),
            Algorithm::Aes128 => padded_aes(&object_key(b"sAlT")),
            Algorithm::Aes256 | Algorithm::FalseRevision6 => padded_aes(&self.key),
            _ => rc4(&object_key(b""), plain),
        }
    }
}

/// The key has 16 or 32 bytes, and the data whole blocks.
fn aes_cbc(key: &[u8], start: [u8; 16], data: &[u8]) -> Vec<u8> {
    fn chain(cipher: &impl BlockEncrypt<BlockSize = aes::cipher::consts::U16>, data: &mut [u8]) {
        for at in (16..data.len()).step_by(16) {
            (at..at + 16).for_each(|at| data[at] ^= data[at - 16]);
            cipher.encrypt_block(Block::from_mut_slice(&mut data[at..at + 16]));
        }
    }

    let mut blocks = [&start, data].concat();
    match key.len() {
        16 => chain(&Aes128Enc::new(key.into()), &mut blocks),
        _ => chain(&Aes256Enc::new(key.into()), &mut blocks),
    }
    blocks.split_off(16)
}

/// The `rc4` crate fixes the key's length at compile time, and here it varies.
fn rc4(key: &[u8], data: &[u8]) -> Vec<u8> {
    let (mut state, mut j): ([u8; 256], u8) = (std::array::from_fn(|at| at as u8), 0);
    for i in 0..256 {
        j = j.wrapping_add(state[i]).wrapping_add(key[i % key.len()]);
        state.swap(i, j.into());
    }
    j = 0;
    let encrypt = |(position, byte): (usize, &u8)| {
        let i = (position + 1) % 256;
        j = j.wrapping_add(state[i]);
        state.swap(i, j.into());
        byte ^ state[usize::from(state[i].wrapping_add(state[usize::from(j)]))]
    };
    data.iter().enumerate().map(encrypt).collect()
}
