//! Generates `sward.hpp`, the C++ wrapper.

use crate::api::{Api, Function, HANDLES, Kind, Member};
use crate::prefixed;

fn class_of(handle: &str) -> &str {
    &handle["Sward".len()..]
}

fn type_of(kind: &Kind) -> String {
    match kind {
        Kind::Text => "const char *".to_owned(),
        Kind::Array(item, is_const) => {
            format!("Span<{}{item}> ", if *is_const { "const " } else { "" })
        }
        Kind::Pointer(_, false) if kind.is_handle() => format!("{} &", class_of(kind.name())),
        Kind::Pointer(..) if kind.is_handle() => format!("const {} &", class_of(kind.name())),
        Kind::Pointer(..) => format!("const {} &", kind.name()),
        _ => format!("{} ", kind.name()),
    }
}

fn argument(Member { name, kind, .. }: &Member) -> String {
    match kind {
        Kind::Array(..) => format!("{name}.data(), {name}.size()"),
        Kind::Pointer(..) if kind.is_handle() => format!("{name}.get()"),
        Kind::Pointer(..) => format!("&{name}"),
        _ => name.clone(),
    }
}

/// A C++ function or method that calls `function`, checks its result code and returns its output.
fn wrapper(function: &Function, indent: &str) -> String {
    let ((handle, name), has_receiver) = (function.place(), function.has_receiver());
    let own = &function.parameters[usize::from(has_receiver)..];
    let mut arguments = Vec::from_iter(
        has_receiver.then(|| "get()".to_owned()).into_iter().chain(own.iter().map(argument)),
    );
    let (result, before, outs, after) = match &function.result {
        None => ("void ".to_owned(), vec![], vec![], None),
        Some(kind @ Kind::Array(item, _)) => (
            type_of(kind),
            vec![format!("const {item} *out{{}};"), "size_t out_count{};".to_owned()],
            vec!["&out", "&out_count"],
            Some("{out, out_count}".to_owned()),
        ),
        Some(kind) if kind.is_handle() => {
            let class = class_of(kind.name());
            (
                format!("{class} "),
                vec![
                    "or_fail(sward_check_version(SWARD_VERSION));".to_owned(),
                    format!("{} *out{{}};", kind.name()),
                ],
                vec!["&out"],
                Some(format!("{class}(out)")),
            )
        }
        Some(kind) => (
            type_of(kind),
            vec![format!("{}out{{}};", type_of(kind))],
            vec!["&out"],
            Some("out".to_owned()),
        ),
    };
    arguments.extend(
        outs.into_iter().chain(function.has_out_size.then_some("sizeof out")).map(str::to_owned),
    );
    let call = format!("or_fail({}({}));", function.symbol, arguments.join(", "));
    let body = Vec::from_iter(
        before.into_iter().chain([call]).chain(after.map(|value| format!("return {value};"))),
    );

    let is_const = has_receiver && matches!(function.parameters[0].kind, Kind::Pointer(_, true));
    let opening = match (handle, has_receiver) {
        (None, _) => "inline ",
        (_, false) => "static ",
        _ if is_const && function.result.is_some() => "[[nodiscard]] ",
        _ => "",
    };
    let parameters =
        Vec::from_iter(own.iter().map(|one| type_of(&one.kind) + &one.name)).join(", ");
    format!(
        "\n{}{indent}{opening}{result}{}({parameters}){} {{\n{}{indent}}}\n",
        prefixed(&format!("{indent}//"), &function.doc),
        name.trim_end_matches("_init"),
        if is_const { " const" } else { "" },
        prefixed(&format!("{indent}    "), &body),
    )
}

pub(crate) fn text(api: &Api) -> String {
    let wrappers = |handle, indent| {
        let own = api.functions.iter().filter(|one| one.is_wrapped() && one.place().0 == handle);
        own.map(|one| wrapper(one, indent)).collect::<String>()
    };
    let mut text = include_str!("../templates/opening.hpp").to_owned() + &wrappers(None, "");
    for (handle, prefix) in HANDLES {
        let doc = &api.opaque.iter().find(|item| item.name == handle).expect("it is exported").doc;
        text += &format!(
            "\n{}class {} : public Owner<{handle}, {prefix}destroy> {{\npublic:\n    using Owner::Owner;\n{}}};\n",
            prefixed("//", doc),
            class_of(handle),
            wrappers(Some(handle), "    "),
        );
    }
    text + "\n} // namespace sward\n\n#endif // SWARD_HPP\n"
}
