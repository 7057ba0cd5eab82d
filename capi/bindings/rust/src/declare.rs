//! Macros that declare the C ABI. Each also writes a test in which the C compiler compares the
//! declaration with `evenly.h`.

/// A struct with the layout of the named C struct. `Debug` shows its public fields.
macro_rules! c_struct {
    ($(#[$meta:meta])* $vis:vis struct $name:ident = $c_name:ident {
        $($(#[$field_meta:meta])* $field_vis:vis $field:ident: $type:ty,)*
    }) => {
        $(#[$meta])*
        #[repr(C)]
        #[derive(Clone, Copy)]
        $vis struct $name {
            $($(#[$field_meta])* $field_vis $field: $type,)*
        }

        impl core::fmt::Debug for $name {
            fn fmt(&self, f: &mut core::fmt::Formatter) -> core::fmt::Result {
                let mut shown = f.debug_struct(stringify!($name));
                $(if stringify!($field_vis).trim() == "pub" {
                    shown.field(stringify!($field), &self.$field);
                })*
                shown.finish()
            }
        }

        c_type!($name = stringify!($c_name));

        #[cfg(test)]
        mod $c_name {
            use super::*;
            use crate::header::{assert_struct, CType};

            #[test]
            fn matches_the_header() {
                assert_struct::<$name>(&[$(
                    (stringify!($field), core::mem::offset_of!($name, $field), <$type>::c_name()),
                )*]);
            }
        }
    };
}

/// A struct that starts with `struct_size`, which users cannot reach.
macro_rules! c_sized {
    ($(#[$meta:meta])* $vis:vis struct $name:ident = $c_name:ident {
        $($(#[$field_meta:meta])* $field_vis:vis $field:ident: $type:ty,)*
    }) => {
        c_struct! {
            $(#[$meta])*
            $vis struct $name = $c_name {
                struct_size: u32,
                $($(#[$field_meta])* $field_vis $field: $type,)*
            }
        }

        impl crate::memory::Blank for $name {
            fn blank() -> Self {
                let struct_size = core::mem::size_of::<Self>() as u32;
                Self { struct_size, $($field: Default::default(),)* }
            }
        }
    };
}

/// A sized struct with a chaining setter for each field.
macro_rules! c_options {
    ($(#[$meta:meta])* $vis:vis struct $name:ident = $c_name:ident {
        $($(#[$field_meta:meta])* $field_vis:vis $field:ident: $type:ty,)*
    }) => {
        c_sized! {
            $(#[$meta])*
            $vis struct $name = $c_name { $($(#[$field_meta])* $field_vis $field: $type,)* }
        }

        #[allow(dead_code)]
        impl $name {
            $($(#[$field_meta])*
            #[must_use]
            $field_vis fn $field(mut self, $field: $type) -> Self {
                self.$field = $field;
                self
            })*
        }
    };
}

/// Named numbers. Not an `enum`, because a later library may return more of them.
macro_rules! c_constants {
    ($(#[$meta:meta])* pub struct $name:ident($type:ty) = $prefix:ident {
        $($(#[$constant_meta:meta])* $constant:ident = $value:expr,)*
    }) => {
        $(#[$meta])*
        #[repr(transparent)]
        #[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
        pub struct $name($type);

        impl $name {
            $($(#[$constant_meta])* pub const $constant: Self = Self($value);)*
            const NAMES: &'static [(Self, &'static str)] =
                &[$((Self::$constant, stringify!($constant)),)*];
        }

        c_type!($name = <$type as crate::header::CType>::c_name());

        #[cfg(test)]
        #[allow(non_snake_case)]
        mod $prefix {
            #[test]
            fn matches_the_header() {
                let constants = super::$name::NAMES.iter().map(|(c, name)| (*name, c.0.into()));
                crate::header::assert_constants(stringify!($prefix), constants);
            }
        }
    };
}

/// Constants of which a value is exactly one.
macro_rules! c_choice {
    ($(#[$meta:meta])* pub struct $name:ident($type:ty) = $prefix:ident $constants:tt) => {
        c_constants! { $(#[$meta])* pub struct $name($type) = $prefix $constants }

        impl core::fmt::Debug for $name {
            fn fmt(&self, f: &mut core::fmt::Formatter) -> core::fmt::Result {
                match Self::NAMES.iter().find(|(constant, _)| constant == self) {
                    Some((_, name)) => f.write_str(name),
                    None => write!(f, "{}({})", stringify!($name), self.0),
                }
            }
        }
    };
}

/// Constants of which a value is a set. `$text`, if given, is the call that explains one.
macro_rules! c_flags {
    ($(#[$meta:meta])* pub struct $name:ident = $prefix:ident $(, $text:ident)? {
        $($constants:tt)*
    }) => {
        c_constants! { $(#[$meta])* pub struct $name(u32) = $prefix { $($constants)* } }

        impl $name {
            /// Whether no flag is raised.
            pub fn is_empty(self) -> bool {
                self.0 == 0
            }

            /// Whether all of `flags` are raised.
            pub fn contains(self, flags: Self) -> bool {
                self.0 & flags.0 == flags.0
            }

            /// Each raised flag.
            pub fn iter(self) -> impl Iterator<Item = Self> {
                (0..u32::BITS).map(|bit| Self(1 << bit)).filter(move |flag| self.contains(*flag))
            }

            $(/// A sentence for each raised flag.
            pub fn sentences(self) -> impl Iterator<Item = &'static str> {
                // SAFETY: the library returns NULL or static text.
                self.iter().filter_map(|flag| unsafe { crate::memory::text($text(flag)) })
            })?
        }

        impl core::fmt::Debug for $name {
            fn fmt(&self, f: &mut core::fmt::Formatter) -> core::fmt::Result {
                let raised = Self::NAMES.iter().filter(|(flag, _)| self.contains(*flag));
                f.debug_set().entries(raised.map(|(_, name)| name)).finish()
            }
        }
    };
}

/// Opaque handle types.
macro_rules! c_handle {
    ($name:ident = $c_name:ident) => {
        #[repr(C)]
        pub(crate) struct $name([u8; 0]);
        c_type!($name = stringify!($c_name));
    };
}

/// Calls that return a status. Each loses its last argument, the error, and returns a `Result`.
macro_rules! c_calls {
    ($(fn $name:ident($($argument:ident: $type:ty),*);)*) => {$(
        #[allow(clippy::too_many_arguments)]
        unsafe fn $name($($argument: $type),*) -> crate::Result<()> {
            extern "C" {
                fn $name($($argument: $type,)* error: &mut crate::error::RawError) -> crate::Status;
            }
            crate::error::check(|error| $name($($argument,)* error))
        }
        c_signature!($name($($type,)* &mut crate::error::RawError,) -> crate::Status);
    )*};
}

/// Calls that cannot fail.
macro_rules! c_plain_calls {
    ($(fn $name:ident($($argument:ident: $type:ty),*) -> $result:ty;)*) => {$(
        extern "C" {
            fn $name($($argument: $type),*) -> $result;
        }
        c_signature!($name($($type,)*) -> $result);
    )*};
}

macro_rules! c_signature {
    ($name:ident($($type:ty,)*) -> $result:ty) => {
        #[cfg(test)]
        mod $name {
            #[allow(unused_imports)]
            use super::*;
            use crate::header::{assert_function, CType};

            #[test]
            fn matches_the_header() {
                assert_function(stringify!($name), &[$(<$type>::c_name()),*], &<$result>::c_name());
            }
        }
    };
}

macro_rules! c_type {
    ($type:ty = $c_name:expr) => {
        #[cfg(test)]
        impl crate::header::CType for $type {
            fn c_name() -> String {
                $c_name.into()
            }
        }
    };
}
