//! A model of the C API, from which the C++ and the C# are generated.
//!
//! It applies the conventions in `sward-c`'s `lib.rs`, and panics on a signature that breaks them.

use cbindgen::Bindings;
use cbindgen::ir::{self, ConstExpr, ItemContainer, Literal, Type};

/// The type of a field, a parameter or a result.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Kind {
    /// A number, an id, an enum or a struct, by its C name.
    Named(String),
    /// A `const char *`.
    Text,
    /// A pointer to one value, and whether that value is `const`.
    Pointer(Box<Kind>, bool),
    /// An array field of a fixed length.
    Fixed(String, usize),
    /// A pointer together with the count that follows it, and whether the elements are `const`.
    Array(String, bool),
}

/// A field, a parameter or an enum's value.
pub(crate) struct Member {
    pub(crate) name: String,
    pub(crate) kind: Kind,
    pub(crate) doc: Vec<String>,
}

/// A named type. A struct's members are its fields. An enum's members are its values, and each has
/// its number as the name of its `kind`.
pub(crate) struct Item {
    pub(crate) name: String,
    pub(crate) doc: Vec<String>,
    pub(crate) members: Vec<Member>,
}

pub(crate) struct Function {
    pub(crate) symbol: String,
    /// The comment, reworded for a wrapper that returns the output.
    pub(crate) doc: Vec<String>,
    /// The parameters before `out`.
    pub(crate) parameters: Vec<Member>,
    /// The type that `out` points to, if the function has an output.
    pub(crate) result: Option<Kind>,
    pub(crate) has_out_size: bool,
    pub(crate) returns: Kind,
}

#[derive(Default)]
pub(crate) struct Api {
    pub(crate) version: String,
    pub(crate) ids: Vec<Item>,
    pub(crate) enums: Vec<Item>,
    pub(crate) structs: Vec<Item>,
    pub(crate) functions: Vec<Function>,
    pub(crate) opaque: Vec<Item>,
}

/// The handles, each with the prefix of the functions that become its methods.
///
/// A prefix must come before any shorter prefix that it starts with. A handle must come after those
/// that its methods take or return, because the C++ classes are declared in this order.
pub(crate) const HANDLES: [(&str, &str); 6] = [
    ("SwardTriangles", "sward_triangles_"),
    ("SwardPreparedGroup", "sward_prepared_group_"),
    ("SwardWorldFile", "sward_world_file_"),
    ("SwardSaveSnapshot", "sward_save_snapshot_"),
    ("SwardWorld", "sward_world_"),
    ("SwardDrawSet", "sward_draw_set_"),
];

impl Kind {
    fn of(own: &Type) -> Self {
        match own {
            Type::Path(path) if [crate::header::TEXT, "Text"].contains(&path.export_name()) => {
                Self::Text
            }
            Type::Path(path) => Self::Named(path.export_name().to_owned()),
            Type::Primitive(primitive) => {
                let config = cbindgen::Config { usize_is_size_t: true, ..Default::default() };
                Self::Named(primitive.to_repr_c(&config).to_owned())
            }
            Type::Ptr { ty, is_const, .. } => Self::Pointer(Box::new(Self::of(ty)), *is_const),
            Type::Array(item, ConstExpr::Value(count)) => {
                Self::Fixed(Self::of(item).name().to_owned(), count.parse().expect("a length"))
            }
            other => panic!("the bindings have no form for {other:?}"),
        }
    }

    /// The C name of the type, or for a pointer or an array, of its elements.
    pub(crate) fn name(&self) -> &str {
        match self {
            Self::Named(name) | Self::Fixed(name, _) | Self::Array(name, _) => name,
            Self::Pointer(to, _) => to.name(),
            Self::Text => "char",
        }
    }

    pub(crate) fn is_handle(&self) -> bool {
        HANDLES.iter().any(|(name, _)| *name == self.name())
    }
}

/// Merges each pointer `x` and the `x_count` after it into one array member.
fn paired(all: impl Iterator<Item = Member>) -> Vec<Member> {
    let mut members: Vec<Member> = Vec::new();
    for member in all {
        match members.last_mut() {
            Some(Member { name, kind, .. }) if member.name == format!("{name}_count") => {
                let Kind::Pointer(to, is_const) = kind.clone() else {
                    panic!("`{name}` is no pointer")
                };
                *kind = match *to {
                    Kind::Pointer(item, is_const) => Kind::Pointer(
                        Box::new(Kind::Array(item.name().to_owned(), is_const)),
                        false,
                    ),
                    item => Kind::Array(item.name().to_owned(), is_const),
                };
            }
            _ => members.push(member),
        }
    }
    members
}

fn number(literal: &Literal) -> String {
    let Literal::Expr(digits) = literal else { panic!("{literal:?} is no plain number") };
    digits.clone()
}

impl Function {
    fn of(function: &ir::Function) -> Self {
        let each = function.args.iter().map(|arg| Member {
            name: arg.name.clone().expect("a name"),
            kind: Kind::of(&arg.ty),
            doc: Vec::new(),
        });
        let mut parameters = paired(each);
        let has_out_size = parameters.pop_if(|last| last.name == "out_size").is_some();
        let result = parameters.pop_if(|last| last.name == "out").map(|out| match out.kind {
            Kind::Pointer(to, false) => *to,
            other => panic!("{other:?} cannot be written to"),
        });
        let doc = function.documentation.doc_comment.iter();
        Self {
            symbol: function.path.name().to_owned(),
            doc: Vec::from_iter(doc.map(|line| line.replace("`out` receives", "Returns"))),
            parameters,
            result,
            has_out_size,
            returns: Kind::of(&function.ret),
        }
    }

    /// The handle whose method this function becomes, if any, and its name without the prefix.
    pub(crate) fn place(&self) -> (Option<&'static str>, &str) {
        let own = HANDLES
            .iter()
            .filter(|_| !self.is_initializer())
            .find_map(|(handle, prefix)| Some((Some(*handle), self.symbol.strip_prefix(prefix)?)));
        own.unwrap_or((None, &self.symbol["sward_".len()..]))
    }

    pub(crate) fn is_initializer(&self) -> bool {
        self.symbol.ends_with("_def_init")
    }

    /// Whether its first parameter is the handle that it belongs to.
    pub(crate) fn has_receiver(&self) -> bool {
        self.parameters.first().is_some_and(|first| Some(first.kind.name()) == self.place().0)
    }

    /// Whether it gets a generated wrapper that checks its result code. Hand-written code and the
    /// handles' destructors call the others.
    pub(crate) fn is_wrapped(&self) -> bool {
        self.returns.name() == "SwardResult" && !self.symbol.starts_with("sward_task_")
    }
}

impl Api {
    pub(crate) fn of(bindings: &Bindings) -> Self {
        let version = bindings
            .constants
            .iter()
            .find(|constant| constant.export_name == "SWARD_VERSION")
            .expect("a version");
        let mut api = Self { version: number(&version.value), ..Self::default() };
        let item = |name: &String, doc: &ir::Documentation, members| Item {
            name: name.clone(),
            doc: doc.doc_comment.clone(),
            members,
        };
        for one in &bindings.items {
            match one {
                ItemContainer::Typedef(id) if id.export_name.ends_with("Id") => {
                    api.ids.push(item(&id.export_name, &id.documentation, Vec::new()))
                }
                ItemContainer::OpaqueItem(own) => {
                    api.opaque.push(item(&own.export_name, &own.documentation, Vec::new()))
                }
                ItemContainer::Enum(own) => {
                    let values = own.variants.iter().map(|variant| Member {
                        name: variant.name.clone(),
                        kind: Kind::Named(number(variant.discriminant.as_ref().expect("a value"))),
                        doc: variant.documentation.doc_comment.clone(),
                    });
                    api.enums.push(item(&own.export_name, &own.documentation, values.collect()));
                }
                ItemContainer::Struct(own) if !own.is_transparent => {
                    let fields = own.fields.iter().map(|field| Member {
                        name: field.name.clone(),
                        kind: Kind::of(&field.ty),
                        doc: field.documentation.doc_comment.clone(),
                    });
                    api.structs.push(item(&own.export_name, &own.documentation, paired(fields)));
                }
                _ => {}
            }
        }
        api.functions = bindings.functions.iter().map(Function::of).collect();
        api
    }

    /// Whether C# needs a managed type for this struct, and a copy in the native layout for each
    /// call. That is so for a definition, and for an input that contains text or arrays.
    pub(crate) fn is_described(&self, name: &str) -> bool {
        let is_given = |member: &Member| {
            member.kind.name() == name
                && matches!(member.kind, Kind::Pointer(_, true) | Kind::Array(_, true))
        };
        let definitions = self.structs.iter().filter(|item| item.name.ends_with("Def"));
        let mut given = self
            .functions
            .iter()
            .flat_map(|function| &function.parameters)
            .chain(definitions.flat_map(|item| &item.members));
        let has_pointers = |item: &Item| {
            item.name == name
                && item
                    .members
                    .iter()
                    .any(|field| matches!(field.kind, Kind::Text | Kind::Array(..)))
        };
        name.ends_with("Def") || (self.structs.iter().any(has_pointers) && given.any(is_given))
    }
}
