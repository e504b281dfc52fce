//! The stacks of hangs, ooms and generated code.
