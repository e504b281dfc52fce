//! The macros, documented here so that their examples can use this crate.

/// Derives a generator for a struct or an enum, which may be generic and mutually recursive.
///
/// ```
/// use quickfuzz_generate::{Generate, Generator};
///
/// #[derive(Generate)]
/// struct Frame {
///     #[generate(range = 1..=8)]
///     depth: u8,
///     #[generate(len = 2..=4)]
///     palette: Vec<[u8; 3]>,
///     #[generate(chance = 0.1)]
///     interlaced: bool,
///     placement: Placement,
/// }
///
/// #[derive(Generate)]
/// enum Placement {
///     #[generate(weight = 3)]
///     FullScreen,
///     Inside { left: u8, top: u8 },
///     #[generate(lie)]
///     BeyondScreen(u16),
/// }
///
/// let frame: Frame = Generator::new()?.generate(1);
/// assert!((1..=8).contains(&frame.depth));
/// assert!(!matches!(frame.placement, Placement::BeyondScreen(_)));
/// # Ok::<(), quickfuzz_generate::Error>(())
/// ```
///
/// # `#[generate(..)]`
///
/// | On | Key | Meaning |
/// |---|---|---|
/// | a variant | `weight = 3` | Its weight among its siblings, and its share of a [balanced](crate::Goal::balanced) total. The default is 1 |
/// | | `lie`, `exotic`, `extreme` | Its [`Role`](crate::Role): it is never drawn, only switched in by a [`Profile`](crate::Profile). What is inside it needs no mark |
/// | | `skip` | It is never generated |
/// | a field | `range = 1..=8` | Uniform integers or characters, also inside an option, an array, a `Vec` or a `String`. Without it, small values are common |
/// | | `len = 1..`, `len = 2..=4` | The length of a collection or a string: uniform if it has an upper end, and otherwise geometric with a tuned mean |
/// | | `mean = 4` | A geometric length with this mean, which is not tuned |
/// | | `chance = 0.1` | The chance of `Some` or `true`, which is not tuned |
/// | | `weight = 3` | The weight of `Some`, of `true` or of a `Vec`'s items |
/// | | `lie`, `exotic`, `extreme` | The role of `Some` or `true` |
/// | | `with = function` | A hand-written `fn(&mut Source) -> T`, where `T: Debug`; see [`Source`](crate::Source) |
/// | | `default` | `Default::default()` |
/// | the type | `with = function` | The same, for the whole type |
/// | | `also(Tags, Simplify)` | Adds the constructions of [`interface`](crate::interface)s and [`patterns`](crate::patterns) to its own |
/// | | `from(Api)` | Takes those constructions in place of its own, so its fields need no generators |
/// | | `literal` | It implements [`FromLiteral`](crate::FromLiteral), so a tape can give it a value that is never drawn |
/// | | `bound(T::Item: Generate)` | The bounds, in place of `T: Generate` for each parameter |
/// | | `crate = path` | Where this crate is, if it is reached through another |
/// | any of them | `alias = "Node::Remark"` | An earlier full name, which keeps working |
///
/// # Parameters
///
/// - A type with lifetimes is generated with each as `'static`. A field such as `&'a str` is
///   leaked, which a test can afford; `Cow<'a, str>` is owned.
/// - A type parameter that stands only in `PhantomData` needs no generator. One that is a marker
///   inside another type, as in `Id<T>`, needs `#[generate(bound())]`.
/// - An enum may have no variants. A variant, an option or a list that would hold one of its
///   values, or an `Infallible`, is never generated.
///
/// # The standard library
///
/// | Types | Note |
/// |---|---|
/// | numbers, `bool`, `char`, `NonZero`, `Wrapping`, `Saturating`, atomics | A `NonZero` that is drawn as 0 becomes 1 |
/// | `String`, `CString`, `OsString`, `PathBuf` | A path may be absolute or hold `..`, so give none to code that writes files |
/// | `Option`, `Result`, `Bound`, `ControlFlow`, `Ordering`, tuples, arrays, collections | |
/// | ranges | The start is never past the end |
/// | addresses, `Duration`, `SystemTime` | A time is from 1970 to 2106 |
/// | `Box`, `Rc`, `Arc`, `Cow`, `&'static`, cells, locks, `Reverse` | The first five also of slices, strings and paths |
pub use quickfuzz_derive::Generate;
/// Derives [`Generate`](macro@Generate) for each struct and enum of a module, and of the modules
/// inside it. A type marked `#[generate(skip)]` is left out.
///
/// ```
/// #[quickfuzz_generate::derive_all]
/// mod ast {
///     pub enum Expr {
///         Number(i32),
///         Block(Vec<Statement>),
///     }
///
///     pub struct Statement(pub Option<char>, pub Expr);
/// }
///
/// let statement: ast::Statement = quickfuzz_generate::Generator::new()?.generate(1);
/// # Ok::<(), quickfuzz_generate::Error>(())
/// ```
pub use quickfuzz_derive::derive_all;
/// Makes a construction of each function that gives a type, so that what its API keeps true holds
/// for the generated values. They are printed and shrunk as calls.
///
/// ```
/// use quickfuzz_generate::{Generate, Generator, interface};
///
/// #[derive(Generate)]
/// #[generate(from(Api))]
/// struct Sorted(Vec<u8>);
///
/// #[interface(Api)]
/// impl Sorted {
///     fn new() -> Self {
///         Self(Vec::new())
///     }
///
///     fn insert(&mut self, #[generate(range = 0..100)] value: u8) {
///         self.0.insert(self.0.partition_point(|&it| it < value), value);
///     }
/// }
///
/// let generator = Generator::<Sorted>::new()?;
/// let (sorted, tape) = generator.record(3);
/// assert!(sorted.0.is_sorted());
/// assert!(generator.describe(&tape).contains("new()"));
/// # Ok::<(), quickfuzz_generate::Error>(())
/// ```
///
/// The argument names a new type, `#[interface(pub Api)]` a public one, which stands for the set
/// in `from(..)`, in `also(..)` and in a [`spec!`](crate::spec). On a module, write
/// `#[interface(Tags for Html)]`; the set is then declared inside the module.
///
/// - A function is a construction if it returns the type, or an `Option` or a `Result` of it, or
///   takes it by `&mut` as its first argument. It must give the same result for the same arguments.
/// - One that refuses its arguments is offered others, up to 100 times. After that, a value that
///   was found when the generator was built takes its place.
/// - Arguments may be borrowed, `&str` and `&[T]` included, and take the attributes of fields.
/// - A function takes the attributes of a variant. A generic one needs
///   `#[generate(types(T = u8))]`, once for each instance.
pub use quickfuzz_derive::interface;
/// Makes a construction of each arm of a function's `match`, so that each arm is reached however
/// deep its pattern is. Bindings and wildcards are filled at random.
///
/// ```
/// use quickfuzz_generate::{Generate, Generator, patterns, spec};
///
/// #[derive(Generate)]
/// enum Expr {
///     Number(i32),
///     Add(Box<Expr>, Box<Expr>),
/// }
///
/// #[patterns(Simplify)]
/// fn simplify(expr: Expr) -> Expr {
///     match expr {
///         #[generate(name = add_zero)]
///         Expr::Add(left, right) if matches!(*left, Expr::Number(0)) => *right,
///         other => other,
///     }
/// }
///
/// let spec = spec![Simplify::add_zero, Expr::Number];
/// let expr: Expr = Generator::builder().spec(spec).build()?.generate(5);
/// if let Expr::Add(left, _) = expr {
///     assert!(matches!(*left, Expr::Number(0)));
/// }
/// # Ok::<(), quickfuzz_generate::Error>(())
/// ```
///
/// It takes the first `match` on a parameter, whose type derives its own variants.
///
/// - Patterns may nest variants, structs, tuples, options, slices and arrays, with `|`, `..`,
///   ranges, numeric constants, and literals other than floats.
/// - A pattern reaches through a `Box`, a `Vec` or a `String` by a guard on its binding:
///   `matches!(*left, PATTERN)` or `let PATTERN = &items[..]`, joined by `&&`. Any other guard is a
///   compile error.
/// - An arm that matches anything is no construction.
/// - Arms are named `arm1`, `arm2` and so on, or by `#[generate(name = ..)]`, and take the
///   attributes of a variant.
/// - Each occurrence also counts towards the variants inside the pattern.
pub use quickfuzz_derive::patterns;
/// Writes a [`Spec`](crate::Spec): constructions with their weights. A wrong name is a compile
/// error.
///
/// ```
/// use quickfuzz_generate::{Generate, Generator, spec};
///
/// #[derive(Generate)]
/// enum Tree<T> {
///     Empty,
///     Leaf(T),
///     Node(Box<Self>, Box<Self>),
/// }
///
/// let leaves = spec![Tree<u8>::Empty, Tree<u8>::Leaf => 2];
/// let trees = spec![leaves => 3, Tree<u8>::Node];
/// let counts = Generator::<Tree<u8>>::builder().spec(trees).build()?.predict();
/// let leaf = counts.iter().find(|count| count.name == "Tree<u8>::Leaf").unwrap();
/// assert!((leaf.probability - 0.6).abs() < 1e-9);
/// # Ok::<(), quickfuzz_generate::Error>(())
/// ```
///
/// | Entry | Constructions |
/// |---|---|
/// | `Html::Text`, `Tags::bold`, `Simplify::arm1` | one variant, function or pattern |
/// | `Html::*`, `Tags::*` | all of a type or a set, at their declared weights |
/// | `[..]` | a group of entries |
/// | `name`, `(expression)` | another spec |
///
/// `=> WEIGHT` after an entry multiplies the weights in it. Where this crate is reached through
/// another, start with `crate = path;`.
pub use quickfuzz_derive::spec;
