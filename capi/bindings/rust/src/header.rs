//! For tests: asks the C compiler whether a declaration agrees with `evenly.h`.

use std::io::Write;
use std::process::{Command, Stdio};

use crate::memory::Address;

/// A type's name in C, leaving out `const`.
pub(crate) trait CType {
    fn c_name() -> String;
}

c_type!(() = "void");
c_type!(core::ffi::c_void = "void");
c_type!(crate::memory::Char = "char");
c_type!(u8 = "uint8_t");
c_type!(i32 = "int32_t");
c_type!(u32 = "uint32_t");
c_type!(i64 = "int64_t");
c_type!(u64 = "uint64_t");
c_type!(usize = "size_t");
c_type!(f32 = "float");
c_type!(f64 = "double");

macro_rules! pointers {
    ($($pointer:ty),*) => {$(
        impl<T: CType> CType for $pointer {
            fn c_name() -> String {
                T::c_name() + "*"
            }
        }
    )*};
}
pointers!(*const T, *mut T, &T, &mut T, Option<&T>, Address<T>);

impl<const N: usize> CType for [u8; N] {
    fn c_name() -> String {
        format!("char[{N}]")
    }
}

fn assert_in_c(conditions: impl IntoIterator<Item = String>) {
    let mut source = String::from("#define const\n#include <evenly/evenly.h>\n");
    for condition in conditions {
        source += &format!("_Static_assert({condition}, \"{condition}\");\n");
    }
    let include = concat!("-I", env!("CARGO_MANIFEST_DIR"), "/../../../include");
    let mut compiler = Command::new("cc")
        .args(["-fsyntax-only", include, "-xc", "-"])
        .stdin(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let input = compiler.stdin.take();
    input.unwrap().write_all(source.as_bytes()).unwrap();
    let outcome = compiler.wait_with_output().unwrap();
    assert!(outcome.status.success(), "{}", String::from_utf8_lossy(&outcome.stderr));
}

fn has_type(expression: &str, c_type: &str) -> String {
    format!("__builtin_types_compatible_p(__typeof__({expression}), {c_type})")
}

pub(crate) fn assert_struct<T: CType>(fields: &[(&str, usize, String)]) {
    let name = T::c_name();
    let mut conditions = vec![format!("sizeof({name}) == {}", core::mem::size_of::<T>())];
    for (field, offset, c_type) in fields {
        let field = field.trim_start_matches("r#");
        conditions.push(format!("offsetof({name}, {field}) == {offset}"));
        conditions.push(has_type(&format!("(({name} *)0)->{field}"), c_type));
    }
    assert_in_c(conditions);
}

pub(crate) fn assert_constants<'a>(prefix: &str, values: impl Iterator<Item = (&'a str, i64)>) {
    assert_in_c(values.map(|(name, value)| format!("{prefix}_{name} == {value}")));
}

pub(crate) fn assert_function(name: &str, arguments: &[String], result: &str) {
    let signature = format!("{result}({})", arguments.join(", "));
    assert_in_c([has_type(name, &signature)]);
}

#[test]
#[should_panic(expected = "offsetof(evenly_matrix, rows) == 0")]
fn a_misplaced_field_is_noticed() {
    assert_struct::<crate::matrix::RawMatrix>(&[("rows", 0, i64::c_name())]);
}
