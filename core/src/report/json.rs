//! Answers as JSON text. In a module that is built for size, `serde_json` takes a sixth of a check's time to write one.

use std::fmt::Error;

use serde::Serialize;
use serde::ser::{Impossible, SerializeMap, SerializeSeq, SerializeStruct, Serializer};

use rolefit_syntax::text::plain_length;

/// Fails for what no answer holds, such as a float or a tuple.
pub fn to_json(answer: &impl Serialize) -> Result<String, Error> {
    let mut writer = Writer(Vec::new());
    answer.serialize(&mut writer)?;
    String::from_utf8(writer.0).map_err(|_| Error)
}

/// A JSON string.
pub fn quoted(text: &str) -> String {
    to_json(&text).unwrap_or_default()
}

struct Writer(Vec<u8>);

impl Writer {
    fn string(&mut self, text: &str) {
        let mut rest = text.as_bytes();
        self.mark(b'"');
        loop {
            let plain = plain_length(rest, *b"\"\\");
            self.0.extend_from_slice(&rest[..plain]);
            let [next, after @ ..] = &rest[plain..] else { break };
            match *next {
                b'"' | b'\\' => self.mark(b'\\').mark(*next),
                b'\n' => self.word("\\n"),
                b'\r' => self.word("\\r"),
                b'\t' => self.word("\\t"),
                ..b' ' => self.word(&format!("\\u{next:04x}")),
                _ => self.mark(*next),
            };
            rest = after;
        }
        self.mark(b'"');
    }

    fn mark(&mut self, mark: u8) -> &mut Self {
        self.0.push(mark);
        self
    }

    fn word(&mut self, word: &str) -> &mut Self {
        self.0.extend_from_slice(word.as_bytes());
        self
    }

    fn finish(&mut self, word: &str) -> Written {
        self.word(word);
        Ok(())
    }

    fn next_item(&mut self) -> &mut Self {
        if matches!(self.0[..], [.., b'[' | b'{']) { self } else { self.mark(b',') }
    }

    /// A field's name needs no escape.
    fn key(&mut self, key: Name) -> &mut Self {
        self.next_item().mark(b'"').word(key).mark(b'"').mark(b':')
    }
}

type Written = Result<(), Error>;
type Never = Impossible<(), Error>;

macro_rules! refuse {
    ($($method:ident($($argument:ty),*) -> $output:ty;)*) => {$(
        fn $method(self, $(_: $argument),*) -> Result<$output, Error> {
            Err(Error)
        }
    )*};
}

type Name = &'static str;

impl Serializer for &mut Writer {
    type Ok = ();
    type Error = Error;
    type SerializeSeq = Self;
    type SerializeMap = Self;
    type SerializeStruct = Self;
    type SerializeTuple = Never;
    type SerializeTupleStruct = Never;
    type SerializeTupleVariant = Never;
    type SerializeStructVariant = Never;

    fn serialize_bool(self, truth: bool) -> Written {
        self.finish(if truth { "true" } else { "false" })
    }

    fn serialize_u32(self, number: u32) -> Written {
        self.finish(&number.to_string())
    }

    fn serialize_str(self, text: &str) -> Written {
        self.string(text);
        Ok(())
    }

    fn serialize_none(self) -> Written {
        self.finish("null")
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Written {
        value.serialize(self)
    }

    fn serialize_unit_variant(self, _: Name, _: u32, word: Name) -> Written {
        self.serialize_str(word)
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Self, Error> {
        Ok(self.mark(b'['))
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Self, Error> {
        Ok(self.mark(b'{'))
    }

    fn serialize_struct(self, _: Name, _: usize) -> Result<Self, Error> {
        Ok(self.mark(b'{'))
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: Name, value: &T) -> Written {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(self, _: Name, _: u32, _: Name, _: &T) -> Written {
        Err(Error)
    }

    refuse! {
        serialize_i8(i8) -> (); serialize_i16(i16) -> (); serialize_i32(i32) -> (); serialize_i64(i64) -> ();
        serialize_u8(u8) -> (); serialize_u16(u16) -> (); serialize_u64(u64) -> ();
        serialize_f32(f32) -> (); serialize_f64(f64) -> (); serialize_char(char) -> (); serialize_bytes(&[u8]) -> ();
        serialize_unit() -> (); serialize_unit_struct(Name) -> ();
        serialize_tuple(usize) -> Never; serialize_tuple_struct(Name, usize) -> Never;
        serialize_tuple_variant(Name, u32, Name, usize) -> Never;
        serialize_struct_variant(Name, u32, Name, usize) -> Never;
    }
}

impl SerializeSeq for &mut Writer {
    type Ok = ();
    type Error = Error;

    fn serialize_element<T: Serialize + ?Sized>(&mut self, item: &T) -> Written {
        item.serialize(self.next_item())
    }

    fn end(self) -> Written {
        self.finish("]")
    }
}

impl SerializeMap for &mut Writer {
    type Ok = ();
    type Error = Error;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Written {
        key.serialize(self.next_item())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Written {
        value.serialize(self.mark(b':'))
    }

    fn end(self) -> Written {
        self.finish("}")
    }
}

impl SerializeStruct for &mut Writer {
    type Ok = ();
    type Error = Error;

    fn serialize_field<T: Serialize + ?Sized>(&mut self, key: Name, value: &T) -> Written {
        value.serialize(self.key(key))
    }

    fn end(self) -> Written {
        self.finish("}")
    }
}
