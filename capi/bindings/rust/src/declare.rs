//! The macros that abi.rs declares the C ABI with.

/// A struct with the layout of a C struct. `Debug` shows its public fields.
macro_rules! c_struct {
    ($(#[$meta:meta])* $vis:vis struct $name:ident {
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
    };
}

/// A struct that starts with `struct_size`, which users cannot reach.
macro_rules! c_sized {
    ($(#[$meta:meta])* $vis:vis struct $name:ident {
        $($(#[$field_meta:meta])* $field_vis:vis $field:ident: $type:ty,)*
    }) => {
        c_struct! {
            $(#[$meta])*
            $vis struct $name {
                pub(crate) struct_size: u32,
                $($(#[$field_meta])* $field_vis $field: $type,)*
            }
        }

        impl crate::memory::Blank for $name {
            fn blank() -> Self {
                let struct_size = core::mem::size_of::<Self>() as u32;
                // SAFETY: every field is a number or a pointer.
                Self { struct_size, ..unsafe { core::mem::zeroed() } }
            }
        }
    };
}

/// A sized struct with a chaining setter for each field.
macro_rules! c_options {
    ($(#[$meta:meta])* $vis:vis struct $name:ident {
        $($(#[$field_meta:meta])* $field_vis:vis $field:ident: $type:ty,)*
    }) => {
        c_sized! {
            $(#[$meta])*
            $vis struct $name { $($(#[$field_meta])* $field_vis $field: $type,)* }
        }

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
    ($(#[$meta:meta])* pub struct $name:ident($type:ty) {
        $($(#[$constant_meta:meta])* $constant:ident = $value:expr,)*
    }) => {
        $(#[$meta])*
        #[repr(transparent)]
        #[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
        pub struct $name(pub(crate) $type);

        impl $name {
            $($(#[$constant_meta])* pub const $constant: Self = Self($value);)*
            const NAMES: &'static [(Self, &'static str)] =
                &[$((Self::$constant, stringify!($constant)),)*];
        }
    };
}

/// Constants of which a value is exactly one.
macro_rules! c_choice {
    ($(#[$meta:meta])* pub struct $name:ident($type:ty) $constants:tt) => {
        c_constants! { $(#[$meta])* pub struct $name($type) $constants }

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
    ($(#[$meta:meta])* pub struct $name:ident $(, $text:ident)? {
        $($constants:tt)*
    }) => {
        c_constants! { $(#[$meta])* pub struct $name(u32) { $($constants)* } }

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
                self.iter().filter_map(|flag| unsafe { crate::memory::text($text(flag.0)) })
            })?
        }

        impl core::ops::BitOr for $name {
            type Output = Self;

            fn bitor(self, other: Self) -> Self {
                Self(self.0 | other.0)
            }
        }

        impl core::fmt::Debug for $name {
            fn fmt(&self, f: &mut core::fmt::Formatter) -> core::fmt::Result {
                let raised = Self::NAMES.iter().filter(|(flag, _)| self.contains(*flag));
                f.debug_set().entries(raised.map(|(_, name)| name)).finish()
            }
        }
    };
}

/// Calls that return a status. Each loses its last argument, the error, and returns a `Result`.
macro_rules! c_calls {
    ($(fn $name:ident($($argument:ident: $type:ty),*);)*) => {$(
        #[allow(clippy::too_many_arguments)]
        pub(crate) unsafe fn $name($($argument: $type),*) -> crate::Result<()> {
            extern "C" {
                fn $name($($argument: $type,)* error: *mut RawError) -> Status;
            }
            crate::error::check(|error| $name($($argument,)* error))
        }
    )*};
}
