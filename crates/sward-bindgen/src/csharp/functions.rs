//! Generates the P/Invoke declarations, and the methods that wrap them.

use super::spelling::{block, camel, file, lowered, lowered_all, pascal, public, raw, summary};
use crate::api::{Api, Function, HANDLES, Kind, Member};

fn import(api: &Api, function: &Function) -> String {
    let is_release = function.symbol.ends_with("_destroy");
    let parameter = |Member { name, kind, .. }: &Member| match (kind, camel(name)) {
        (_, name) if is_release => format!("IntPtr {name}"),
        (_, name) if kind.is_handle() => format!("{} {name}", kind.name()),
        (Kind::Array(..), name) => format!("{} {name}, UIntPtr {name}Count", raw(api, kind)),
        (_, name) => format!("{} {name}", raw(api, kind)),
    };
    let result = function.result.as_ref().map(|kind| match kind {
        _ if kind.is_handle() => format!("out {} result", kind.name()),
        Kind::Array(..) => format!("{}* result, UIntPtr* resultCount", raw(api, kind)),
        _ => format!(
            "{}* result{}",
            raw(api, kind),
            if function.has_out_size { ", UIntPtr resultSize" } else { "" }
        ),
    });
    format!(
        "[DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]\ninternal static extern {} {}({});\n",
        raw(api, &function.returns),
        function.symbol,
        Vec::from_iter(function.parameters.iter().map(parameter).chain(result)).join(", ")
    )
}

pub(crate) fn imports(api: &Api) -> String {
    let version = format!("internal const uint Version = {};\n", api.version);
    let all = Vec::from_iter(
        [version].into_iter().chain(api.functions.iter().map(|one| import(api, one))),
    );
    file([block("internal static unsafe partial class Native", &all.join("\n"))])
}

/// The pieces of a method that is being generated. Each parameter adds to them.
#[derive(Default)]
struct Method {
    parameters: Vec<String>,
    statements: String,
    pins: String,
    arguments: Vec<String>,
}

impl Method {
    /// Adds a parameter, and the code that passes it to the native function.
    fn take(&mut self, api: &Api, Member { name, kind, .. }: &Member) {
        let (is_list, name, own) =
            (["layers", "tags"].contains(&&**name), camel(name), public(kind.name()));
        let (seen, argument) = match kind {
            Kind::Text => {
                (if is_list { "string?" } else { "string" }.to_owned(), lowered(kind, &name))
            }
            Kind::Array(item, is_const) => {
                match api.is_described(item) {
                    true => self.statements += &lowered_all(item, &name, &format!("{name}Raw")),
                    false => self.pins += &format!("fixed ({own}* {name}Raw = {name})\n"),
                }
                (
                    format!("{}Span<{own}>", if *is_const { "ReadOnly" } else { "" }),
                    format!("{name}Raw, (UIntPtr){name}.Length"),
                )
            }
            Kind::Pointer(..) if kind.is_handle() => (own.to_owned(), name.clone()),
            Kind::Pointer(..) if api.is_described(own) => {
                let checked = if own.ends_with("Def") {
                    format!("({name} ?? throw new ArgumentNullException(nameof({name})))")
                } else {
                    name.clone()
                };
                self.statements += &format!("var {name}Raw = {checked}.ToRaw(scratch);\n");
                (own.to_owned(), format!("&{name}Raw"))
            }
            Kind::Pointer(..) => (own.to_owned(), format!("&{name}")),
            _ => (own.to_owned(), lowered(kind, &name)),
        };
        self.parameters.push(format!("{seen} {name}"));
        self.arguments.push(argument);
    }

    /// Adds the output. Returns the method's return type, and the expression that it returns.
    fn give(&mut self, api: &Api, kind: &Kind, has_out_size: bool) -> (String, String) {
        let (own, raw) = (public(kind.name()), raw(api, kind));
        if kind.is_handle() {
            self.statements +=
                &format!("SwardLibrary.CheckVersion(Native.Version);\n{own} result;\n");
            self.arguments.push("out result".to_owned());
            return (own.to_owned(), "result".to_owned());
        }
        self.statements += &format!("{raw} result;\n");
        self.arguments.push("&result".to_owned());
        self.arguments.extend(has_out_size.then(|| format!("(UIntPtr)sizeof({own})")));
        match (kind, kind.name()) {
            (Kind::Array(..), _) => {
                self.statements += "UIntPtr resultCount;\n";
                self.arguments.push("&resultCount".to_owned());
                (
                    format!("ReadOnlySpan<{own}>"),
                    format!("new ReadOnlySpan<{own}>(result, checked((int)resultCount))"),
                )
            }
            (Kind::Text, _) => ("string".to_owned(), "Strings.Copy(result)".to_owned()),
            (_, "bool") => (own.to_owned(), "result != 0".to_owned()),
            (_, "size_t") => (own.to_owned(), "checked((int)result)".to_owned()),
            _ => (own.to_owned(), "result".to_owned()),
        }
    }
}

/// The queries that also get a `Try` method, which does not throw. They routinely fail, whenever
/// they reach a chunk that is not resident.
const TRIED: [&str; 5] = ["in_sphere", "in_box", "nearest", "cast_ray", "find"];

fn method(api: &Api, function: &Function) -> String {
    let (mut method, has_receiver) = (Method::default(), function.has_receiver());
    method.arguments.extend(has_receiver.then(|| "this".to_owned()));
    function.parameters[usize::from(has_receiver)..].iter().for_each(|one| method.take(api, one));
    let result = function.result.as_ref().map(|kind| method.give(api, kind, function.has_out_size));
    let Method { parameters, statements, pins, arguments } = method;
    let name = pascal(function.place().1);
    let indent = if pins.is_empty() { "" } else { "    " };
    let tried = result.as_ref().filter(|_| TRIED.contains(&function.place().1));
    let tried = tried.map(|(returns, value)| {
        let call = format!("Native.{}({})", function.symbol, arguments.join(", "));
        let head = format!("\n/// <summary>Works as <c>{name}</c> does, but returns a result code instead of throwing.</summary>\npublic SwardResult Try{name}({}, out {returns} answer)", parameters.join(", "));
        block(&head, &format!("using var scratch = Scratch.Open();\nSwardResult code;\n{statements}{pins}{indent}code = {call};\nanswer = code == SwardResult.Ok ? {value} : default;\nreturn code;"))
    });
    let mut body = format!(
        "{statements}{pins}{indent}SwardException.Check(Native.{}({}));\n",
        function.symbol,
        arguments.join(", ")
    );
    if body.contains("scratch") {
        body.insert_str(0, "using var scratch = Scratch.Open();\n");
    }
    let (returns, value) = result.unzip();
    body.extend(value.map(|value| format!("return {value};\n")));
    let head = format!(
        "{}public {}{} {name}({})",
        summary(api, &function.doc),
        if has_receiver { "" } else { "static " },
        returns.as_deref().unwrap_or("void"),
        parameters.join(", ")
    );
    block(&head, &body) + &tried.unwrap_or_default()
}

pub(crate) fn methods(api: &Api) -> String {
    let of = |handle| {
        let own = api
            .functions
            .iter()
            .filter(|one| one.is_wrapped() && !one.is_initializer() && one.place().0 == handle);
        Vec::from_iter(own.map(|one| method(api, one))).join("\n")
    };
    let handles = HANDLES.map(|(handle, prefix)| {
        let doc = &api.opaque.iter().find(|item| item.name == handle).expect("it is exported").doc;
        let release = block("protected override bool ReleaseHandle()", &format!("Native.{prefix}destroy(handle);\nreturn true;"));
        let owning = format!("private {handle}() : base(IntPtr.Zero, true) {{ }}\n\npublic override bool IsInvalid => handle == IntPtr.Zero;\n\n{release}\n");
        block(&format!("{}public sealed unsafe partial class {handle} : SafeHandle", summary(api, doc)), &(owning + &of(Some(handle))))
    });
    file(
        [block("public static unsafe partial class SwardLibrary", &of(None))]
            .into_iter()
            .chain(handles),
    )
}
