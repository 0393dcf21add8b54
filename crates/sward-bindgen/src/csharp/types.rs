//! Generates the C# enums, ids and structs.

use super::spelling::{
    block, camel, file, lowered, lowered_all, pascal, public, raw, summary, value_name,
};
use crate::api::{Api, Item, Kind, Member};

const SEQUENTIAL: &str = "[StructLayout(LayoutKind.Sequential)]\n";

/// A field of a struct that has the native layout, with a property if its type needs converting.
fn plain_field(api: &Api, Member { name, kind, doc }: &Member) -> String {
    let (own, hidden, doc, raw) = (pascal(name), camel(name), summary(api, doc), raw(api, kind));
    match kind {
        Kind::Text => format!(
            "private byte* {hidden};\n{doc}public readonly string {own} => Strings.Name({hidden});\n"
        ),
        Kind::Array(item, _) => format!(
            "private {raw} {hidden};\nprivate UIntPtr {hidden}Count;\n{doc}public readonly ReadOnlySpan<{item}> {own} => new ReadOnlySpan<{item}>({hidden}, checked((int){hidden}Count));\n",
            item = public(item)
        ),
        Kind::Fixed(_, count) => format!(
            "private fixed {raw} {hidden}[{count}];\n{doc}public {raw} this[int index] => (uint)index < {count} ? {hidden}[index] : throw new ArgumentOutOfRangeException(nameof(index));\n"
        ),
        _ if kind.name() == "bool" => format!(
            "private byte {hidden};\n{doc}public bool {own} {{ readonly get => {hidden} != 0; set => {hidden} = {}; }}\n",
            lowered(kind, "value")
        ),
        _ => format!("{doc}public {raw} {own};\n"),
    }
}

fn plain(api: &Api, Item { name, doc, members }: &Item) -> String {
    let mut body = String::from_iter(members.iter().map(|field| plain_field(api, field)));
    let is_number = |field: &Member| matches!(&field.kind, Kind::Named(name) if ["double", "float", "int32_t", "uint32_t"].contains(&&**name));
    if members.iter().all(is_number) {
        let parameters = Vec::from_iter(
            members.iter().map(|field| format!("{} {}", raw(api, &field.kind), camel(&field.name))),
        );
        let stores = String::from_iter(
            members
                .iter()
                .map(|field| format!("{} = {};\n", pascal(&field.name), camel(&field.name))),
        );
        body +=
            &format!("\n{}", block(&format!("public {name}({})", parameters.join(", ")), &stores));
    }
    // A struct that points into the world's memory is a `ref struct`, so that it cannot be stored.
    let lends = members.iter().any(|field| matches!(field.kind, Kind::Array(..)));
    let what = if lends { "ref partial struct" } else { "partial struct" };
    block(&format!("{}{SEQUENTIAL}public unsafe {what} {name}", summary(api, doc)), &body)
}

/// A managed type with strings and arrays, which is copied to the native layout for each call.
fn described(api: &Api, Item { name, doc, members }: &Item) -> String {
    let [mut fields, mut layout, mut to_raw, mut from_raw] = [const { String::new() }; 4];
    for Member { name, kind, doc } in members {
        let (own, doc) = (pascal(name), summary(api, doc));
        layout += &format!("public {} {own};\n", raw(api, kind));
        match kind {
            _ if name == "size" => to_raw += "raw.Size = (uint)sizeof(Raw);\n",
            Kind::Array(item, _) => {
                fields += &format!("{doc}public {}[]? {own};\n", public(item));
                layout += &format!("public UIntPtr {own}Count;\n");
                to_raw += &match api.is_described(item) {
                    true => block(
                        &format!("if ({own} != null)"),
                        &(lowered_all(item, &own, "all") + &format!("raw.{own} = all;")),
                    ),
                    false => format!("raw.{own} = scratch.Pin({own});\n"),
                };
                to_raw += &format!("raw.{own}Count = (UIntPtr)({own}?.Length ?? 0);\n");
            }
            Kind::Named(item) if api.is_described(item) => {
                fields += &format!("{doc}public {item} {own};\n");
                to_raw += &format!("raw.{own} = {own}.ToRaw(scratch);\n");
            }
            _ => {
                to_raw += &format!("raw.{own} = {};\n", lowered(kind, &own));
                let (seen, default) = match kind {
                    Kind::Text => ("string?".to_owned(), None),
                    _ if kind.name() == "bool" => ("bool".to_owned(), Some(" != 0")),
                    _ => (raw(api, kind), Some("")),
                };
                fields += &format!(
                    "{doc}{} {seen} {own};\n",
                    if seen == "IntPtr" { "internal" } else { "public" }
                );
                from_raw.extend(default.map(|test| format!("{own} = raw.{own}{test};\n")));
            }
        }
    }
    let initializer = api.functions.iter().find(|one| {
        one.is_initializer() && one.result.as_ref().is_some_and(|kind| kind.name() == name)
    });
    let constructor = initializer.map(|init| {
        let body = format!(
            "Raw raw;\nSwardException.Check(Native.{}(&raw, (UIntPtr)sizeof(Raw)));\n{from_raw}",
            init.symbol
        );
        block(
            &format!("/// <summary>Starts with the default values.</summary>\npublic {name}()"),
            &body,
        )
    });
    let parts = [
        Some(fields),
        constructor,
        Some(block(&format!("{SEQUENTIAL}internal struct Raw"), &layout)),
        Some(block(
            "internal Raw ToRaw(Scratch scratch)",
            &format!("Raw raw = default;\n{to_raw}return raw;"),
        )),
    ];
    let what =
        if initializer.is_some() { "sealed unsafe partial class" } else { "unsafe partial struct" };
    block(
        &format!("{}public {what} {name}", summary(api, doc)),
        &Vec::from_iter(parts.into_iter().flatten()).join("\n"),
    )
}

pub(crate) fn types(api: &Api) -> String {
    let ids = api.ids.iter().map(|id| {
        block(&format!("{}public enum {} : ulong", summary(api, &id.doc), id.name), "None = 0,")
    });
    let enums = api.enums.iter().map(|item @ Item { name, doc, members }| {
        let values = String::from_iter(members.iter().map(|one| {
            format!("{}{} = {},\n", summary(api, &one.doc), value_name(item, one), one.kind.name())
        }));
        block(&format!("{}public enum {name} : uint", summary(api, doc)), &values)
    });
    let structs = api.structs.iter().map(|item| {
        if api.is_described(&item.name) { described(api, item) } else { plain(api, item) }
    });
    file(ids.chain(enums).chain(structs))
}
