//! The constants of elliptic curves (SEC 2, RFC 5639), in hexadecimal.
//!
//! Readers check that a key lies on its curve, so each key is the curve's base point. Its private
//! key is then 1.

pub(in crate::pki) struct Constants {
    pub oid: &'static str,
    /// Its x and then its y.
    pub base_point: &'static str,
    pub order: &'static str,
}

pub(in crate::pki) const P256: Constants = Constants {
    oid: "1.2.840.10045.3.1.7",
    base_point: "6b17d1f2e12c4247f8bce6e563a440f277037d812deb33a0f4a13945d898c296\
        4fe342e2fe1a7f9b8ee7eb4a7c0f9e162bce33576b315ececbb6406837bf51f5",
    order: "ffffffff00000000ffffffffffffffffbce6faada7179e84f3b9cac2fc632551",
};

pub(in crate::pki) const P384: Constants = Constants {
    oid: "1.3.132.0.34",
    base_point: "aa87ca22be8b05378eb1c71ef320ad746e1d3b628ba79b9859f741e082542a38\
        5502f25dbf55296c3a545e3872760ab73617de4a96262c6f5d9e98bf9292dc29\
        f8f41dbd289a147ce9da3113b5f0b8c00a60b1ce1d7e819d7a431d7c90ea0e5f",
    order: "ffffffffffffffffffffffffffffffffffffffffffffffffc7634d81f4372ddf\
        581a0db248b0a77aecec196accc52973",
};

pub(in crate::pki) const P521: Constants = Constants {
    oid: "1.3.132.0.35",
    base_point: "00c6858e06b70404e9cd9e3ecb662395b4429c648139053fb521f828af606b4d\
        3dbaa14b5e77efe75928fe1dc127a2ffa8de3348b3c1856a429bf97e7e31c2e5\
        bd66011839296a789a3bc0045c8a5fb42c7d1bd998f54449579b446817afbd17\
        273e662c97ee72995ef42640c550b9013fad0761353c7086a272c24088be9476\
        9fd16650",
    order: "01ffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff\
        fffa51868783bf2f966b7fcc0148f709a5d03bb5c9b8899c47aebb6fb71e9138\
        6409",
};

pub(in crate::pki) const SECP256K1: Constants = Constants {
    oid: "1.3.132.0.10",
    base_point: "79be667ef9dcbbac55a06295ce870b07029bfcdb2dce28d959f2815b16f81798\
        483ada7726a3c4655da4fbfc0e1108a8fd17b448a68554199c47d08ffb10d4b8",
    order: "fffffffffffffffffffffffffffffffebaaedce6af48a03bbfd25e8cd0364141",
};

pub(in crate::pki) const BRAINPOOL256: Constants = Constants {
    oid: "1.3.36.3.3.2.8.1.1.7",
    base_point: "8bd2aeb9cb7e57cb2c4b482ffc81b7afb9de27e1e3bd23c23a4453bd9ace3262\
        547ef835c3dac4fd97f8461a14611dc9c27745132ded8e545c1d54c72f046997",
    order: "a9fb57dba1eea9bc3e660a909d838d718c397aa3b561a6f7901e0e82974856a7",
};

/// The prime and the coefficients a and b of P-256.
pub(in crate::pki) const P256_DOMAIN: [&str; 3] = [
    "ffffffff00000001000000000000000000000000ffffffffffffffffffffffff",
    "ffffffff00000001000000000000000000000000fffffffffffffffffffffffc",
    "5ac635d8aa3a93e7b3ebbd55769886bc651d06b0cc53b0f63bce3c3e27d2604b",
];

pub(in crate::pki) fn bytes(hex: &str) -> Vec<u8> {
    let byte = |at| u8::from_str_radix(&hex[at..at + 2], 16).unwrap_or_default();
    (0..hex.len()).step_by(2).map(byte).collect()
}
