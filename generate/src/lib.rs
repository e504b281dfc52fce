//! Derived random generators.
