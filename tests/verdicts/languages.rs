//! What a language's runtime prints.
