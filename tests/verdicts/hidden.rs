//! Faults that the exit status does not show.
