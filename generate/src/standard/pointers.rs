//! Pointers, references, cells and locks, which add nothing to a shape.

use std::borrow::Cow;
use std::cell::{Cell, OnceCell, RefCell, UnsafeCell};
use std::cmp::Reverse;
use std::ffi::{CStr, CString, OsStr, OsString};
use std::path::{Path, PathBuf};
use std::pin::Pin;
use std::rc::Rc;
use std::sync::{Arc, Mutex, OnceLock, RwLock};

use crate::Generate;
use crate::shape::{Listed, Ranged};

converted! {
    for [T: Generate] Box<T>: T = Self::new;
    for [T: Generate] Rc<T>: T = Self::new;
    for [T: Generate] Arc<T>: T = Self::new;
    for [T: Generate] Pin<Box<T>>: T = Box::pin;
    for [T: Generate] &'static T: T = |value| Box::leak(Box::new(value));
    for [T: Generate] Cell<T>: T = Self::new;
    for [T: Generate] RefCell<T>: T = Self::new;
    for [T: Generate] UnsafeCell<T>: T = Self::new;
    for [T: Generate] Mutex<T>: T = Self::new;
    for [T: Generate] RwLock<T>: T = Self::new;
    for [T: Generate] Reverse<T>: T = Self;
    for [T: Generate] OnceCell<T>: Option<T> = |value| value.map(Self::from).unwrap_or_default();
    for [T: Generate] OnceLock<T>: Option<T> = |value| value.map(Self::from).unwrap_or_default();
    for [B: ToOwned<Owned: Generate> + ?Sized + 'static] Cow<'static, B>: B::Owned = Self::Owned;
}

/// For the types that have no size, each with the one that owns it.
macro_rules! pointers_to {
    ($([$($parameters:tt)*] $borrowed:ty: $owned:ty;)*) => {$(
        converted! {
            for [$($parameters)*] Box<$borrowed>: $owned = Self::from;
            for [$($parameters)*] Rc<$borrowed>: $owned = Self::from;
            for [$($parameters)*] Arc<$borrowed>: $owned = Self::from;
            for [$($parameters)*] &'static $borrowed: $owned = |owned| Box::leak(owned.into());
        }
    )*};
}

pointers_to! {
    [T: Generate] [T]: Vec<T>;
    [] str: String;
    [] CStr: CString;
    [] OsStr: OsString;
    [] Path: PathBuf;
}

/// For the pointers whose targets take `len` and `range`.
macro_rules! listed {
    ($($slice:ty, $text:ty;)*) => {$(
        impl<T> Listed for $slice {}

        impl<T: Ranged> Ranged for $slice {
            type End = T::End;
        }

        impl Listed for $text {}

        impl Ranged for $text {
            type End = char;
        }
    )*};
}

listed! {
    Box<[T]>, Box<str>;
    Rc<[T]>, Rc<str>;
    Arc<[T]>, Arc<str>;
    &[T], &str;
}

impl<B: ToOwned<Owned: Listed> + ?Sized> Listed for Cow<'_, B> {}

impl<B: ToOwned<Owned: Ranged> + ?Sized> Ranged for Cow<'_, B> {
    type End = <B::Owned as Ranged>::End;
}
