use super::Forms;
use super::collections::only;
use crate::eval::pure::light::{Heap, LONGEST, Light, Slice};

pub const FORMS: Forms = &[
    ("join", join),
    ("starts_with", |heap, given| texts(heap, given).map(|[text, start]| text.starts_with(start).into())),
    ("ends_with", |heap, given| texts(heap, given).map(|[text, ending]| text.ends_with(ending).into())),
    ("strip", |heap, given| {
        let ([text, unwanted], Light::Text(whole)) = (texts(heap, given)?, given[0]) else { return None };
        if unwanted.len() > 128 {
            return None;
        }
        let start = text.iter().take_while(|byte| unwanted.contains(byte)).count();
        let length = text[start..].iter().rposition(|byte| !unwanted.contains(byte)).map_or(0, |last| last + 1);
        Some(heap.text_at(whole.part(start, length)))
    }),
    ("split", split),
    ("replace", |heap, given| {
        let [text, old, new] = texts(heap, given)?.map(|bytes| str::from_utf8(bytes).unwrap_or_default());
        let replaced = ((text.len() + 1) * new.len() <= LONGEST).then(|| text.replace(old, new))?;
        heap.new_text(replaced.as_bytes())
    }),
    ("str", |heap, given| heap.new_text(only(given)?.as_integer()?.to_string().as_bytes())),
    ("ord", |_, given| if let [Light::Character(byte)] = *given { Some(Light::Integer(byte as i64)) } else { None }),
];

/// The arguments, if they are so many strings.
#[inline]
fn texts<'a, const N: usize>(heap: &'a Heap, given: &[Light]) -> Option<[&'a [u8]; N]> {
    let mut texts = [&[][..]; N];
    for (text, &argument) in texts.iter_mut().zip(<&[Light; N]>::try_from(given).ok()?) {
        *text = heap.text(argument)?;
    }
    Some(texts)
}

fn join(heap: &mut Heap, given: &[Light]) -> Option<Light> {
    let (items, separator) = match *given {
        [Light::List(items)] => (items, Light::Text(Slice::EMPTY)),
        [Light::List(items), separator] | [separator, Light::List(items)] => (items, separator),
        _ => return None,
    };
    let (start, is_separated) = (heap.bytes.len(), !heap.text(separator)?.is_empty());
    if !is_separated {
        let mut are_characters = true;
        heap.bytes.extend(heap.items[items.places()].iter().map(|item| match *item {
            Light::Character(byte) => byte as u8,
            _ => {
                are_characters = false;
                0
            }
        }));
        if are_characters {
            return heap.text_since(start);
        }
        heap.bytes.truncate(start);
    }
    for place in items.places() {
        if is_separated && place > items.places().start {
            heap.push_text(separator)?;
        }
        heap.push_text(heap.items[place]).filter(|()| heap.bytes.len() - start <= LONGEST)?;
    }
    heap.text_since(start)
}

fn split(heap: &mut Heap, given: &[Light]) -> Option<Light> {
    let &[Light::Text(text), Light::Character(separator)] = given else { return None };
    let (start, mut offset) = (heap.items.len(), 0);
    for piece in heap.bytes[text.places()].split(|&byte| u64::from(byte) == separator) {
        heap.items.push(heap.text_at(text.part(offset, piece.len())));
        offset += piece.len() + 1;
    }
    heap.since(start).map(Light::List)
}
