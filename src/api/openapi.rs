//! The OpenAPI document, made from the operations and field tables that serve the requests.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde_json::Value;
use utoipa::openapi::path::{OperationBuilder, Parameter, ParameterBuilder, ParameterIn};
use utoipa::openapi::request_body::RequestBodyBuilder;
use utoipa::openapi::schema::{
    AnyOfBuilder, ArrayBuilder, ObjectBuilder, Schema, SchemaFormat, SchemaType, Type,
};
use utoipa::openapi::security::{ApiKey, ApiKeyValue, SecurityRequirement, SecurityScheme};
use utoipa::openapi::{
    ComponentsBuilder, Content, HeaderBuilder, HttpMethod, InfoBuilder, OpenApiBuilder, Paths, Ref,
    RefOr, Required, ResponseBuilder,
};

use super::listing::POSITION;
use super::watch;
use super::writing::{PENDING, PENDING_HOSTS, REPLAYED};
use crate::features;
use crate::features::changes;
use crate::rest::{Handler, Member, Method, Operation, Shape, write_options};

const JSON: &str = "application/json";
const TOO_LONG: &str = "TooLong";

const DESCRIPTION: &str = concat!(
    env!("CARGO_PKG_DESCRIPTION"),
    ". In an example, replace each word such as `NETWORK_ID` with a value of your own."
);

pub fn document() -> String {
    let (mut schemas, mut paths) = (Schemas::default(), Paths::new());
    for operation in features::operations() {
        let method = match operation.method {
            Method::Get => HttpMethod::Get,
            Method::Post => HttpMethod::Post,
            Method::Put => HttpMethod::Put,
            Method::Delete => HttpMethod::Delete,
        };
        paths.add_path_operation(&operation.path, vec![method], schemas.operation(&operation));
    }
    let token =
        ApiKeyValue::with_description("X-Auth-Token", "As `openstack token issue` prints it.");
    let components = ComponentsBuilder::new()
        .schemas_from_iter(schemas.0)
        .response(
            TOO_LONG,
            ResponseBuilder::new()
                .description("The URL or the headers are too long. It may have no body."),
        )
        .security_scheme("token", SecurityScheme::ApiKey(ApiKey::Header(token)));
    let info = InfoBuilder::new().title("nucleon").version("2.0").description(Some(DESCRIPTION));
    let document = OpenApiBuilder::new()
        .info(info)
        .paths(paths)
        .components(Some(components.build()))
        .security(Some([SecurityRequirement::new("token", [""; 0])]));
    document.build().to_pretty_json().expect("the document has text keys only") + "\n"
}

/// A request body that works. Without one, a reader is shown every attribute at once, with made-up
/// values.
fn example(operation: &Operation) -> Option<Value> {
    static EXAMPLES: LazyLock<BTreeMap<String, Value>> = LazyLock::new(|| {
        serde_saphyr::from_str(include_str!("examples.yaml")).expect("the examples are valid YAML")
    });
    let path =
        if operation.path.ends_with("/tags") { "/tags" } else { &operation.path["/v2.0".len()..] };
    let method = format!("{:?}", operation.method).to_uppercase();
    EXAMPLES.get(&format!("{method} {path}")).cloned()
}

/// The schemas of the named shapes met so far, which become the document's components.
#[derive(Default)]
struct Schemas(BTreeMap<String, RefOr<Schema>>);

impl Schemas {
    fn operation(&mut self, operation: &Operation) -> OperationBuilder {
        let segments: Vec<&str> = operation.path.split('/').skip(2).collect();
        let in_path =
            segments.iter().filter_map(|segment| segment.strip_prefix('{')?.strip_suffix('}'));
        let mut parameters: Vec<Parameter> =
            in_path.map(|name| self.parameter(name, ParameterIn::Path, &Shape::TEXT, "")).collect();
        let is_write = matches!(operation.handler, Handler::Write(_));
        let terms = write_options::parameters();
        for Member { name, shape, doc, .. } in
            operation.query.iter().chain(terms.iter().filter(|_| is_write))
        {
            parameters.push(self.parameter(name, ParameterIn::Query, shape, doc));
        }
        #[rustfmt::skip]
        let headers = [
            (operation.method != Method::Get && operation.path.contains("{id}"), "If-Match",
                "`revision_number=N`: answer 412 unless the resource is at this revision."),
            (is_write && operation.method == Method::Post, "Idempotency-Key",
                "For a day, a repeat of this request with this key returns the first result."),
        ];
        for (_, name, doc) in headers.into_iter().filter(|header| header.0) {
            parameters.push(self.parameter(name, ParameterIn::Header, &Shape::TEXT, doc));
        }
        let error = ["type", "message", "detail"]
            .map(|name| Member::required(name, Shape::Text { max: 65_535 }));
        let error = self.content(&Shape::Record(error.into()).under("NeutronError").named("Error"));
        let request = operation.request.as_ref().map(|shape| {
            let mut content = self.content(shape);
            content.example = example(operation);
            RequestBodyBuilder::new().content(JSON, content).required(Some(Required::True)).build()
        });
        let mut described =
            ["414", "431"].into_iter().fold(OperationBuilder::new(), |it, status| {
                it.response(status, Ref::from_response_name(TOO_LONG))
            });
        if is_write && operation.dry_run_status() != operation.status {
            let content = self.content(&changes::summary_shape().under("dry_run"));
            let response = ResponseBuilder::new().description("A dry run.").content(JSON, content);
            described = described.response(operation.dry_run_status().to_string(), response);
        }
        described
            .tag(*segments.first().unwrap_or(&"extensions"))
            .summary(Some(&operation.summary))
            .extensions(
                operation.rule().map(|rule| [("x-policy-rule", rule)].into_iter().collect()),
            )
            .parameters(Some(parameters).filter(|parameters| !parameters.is_empty()))
            .request_body(request)
            .response(operation.status.to_string(), self.success(operation))
            .response(
                "default",
                ResponseBuilder::new().description("A refusal.").content(JSON, error),
            )
    }

    fn success(&mut self, operation: &Operation) -> ResponseBuilder {
        let mut success = ResponseBuilder::new().description("Success.");
        if let Some(shape) = &operation.reply {
            success = success.content(JSON, self.content(shape));
        }
        let headers: &[_] = match operation.handler {
            Handler::Read(_) => &[],
            Handler::List(_) => &[(POSITION, "Where a watch takes up from this list.")],
            Handler::Write(_) => &[
                (
                    PENDING,
                    "Present if it is stored, and not yet in OVN or on the hosts waited for.",
                ),
                (PENDING_HOSTS, "Some of those hosts, for an administrator."),
                (
                    REPLAYED,
                    "Present if this is the result of an earlier request with the same key.",
                ),
            ],
            Handler::Watch => {
                return success.content(watch::CONTENT_TYPE, self.content(&Shape::Any));
            }
        };
        headers.iter().fold(success, |success, (name, doc)| {
            success.header(*name, HeaderBuilder::new().description(Some(*doc)).build())
        })
    }

    fn parameter(
        &mut self,
        name: &str,
        location: ParameterIn,
        shape: &Shape,
        doc: &str,
    ) -> Parameter {
        let required = if location == ParameterIn::Path { Required::True } else { Required::False };
        let parameter =
            ParameterBuilder::new().name(name).parameter_in(location).required(required);
        parameter
            .description(Some(doc).filter(|doc| !doc.is_empty()))
            .schema(Some(self.of(shape)))
            .build()
    }

    fn content(&mut self, shape: &Shape) -> Content {
        Content::new(Some(self.of(shape)))
    }

    fn of(&mut self, shape: &Shape) -> RefOr<Schema> {
        let of_type = |kind| ObjectBuilder::new().schema_type(kind);
        let text =
            |format: &str| of_type(Type::String).format(Some(SchemaFormat::Custom(format.into())));
        let object = match shape {
            Shape::Bool => of_type(Type::Boolean),
            Shape::Int { min, max } => {
                of_type(Type::Integer).minimum(Some(*min)).maximum(Some(*max))
            }
            Shape::Text { max } => of_type(Type::String).max_length(Some(*max)),
            Shape::Keyword => {
                return any_of([Type::String, Type::Integer].map(|kind| of_type(kind).into()));
            }
            Shape::Choice(words) => of_type(Type::String).enum_values(Some(words.iter().copied())),
            Shape::Id => text("uuid"),
            Shape::LooseId => return self.of(&Shape::TEXT),
            Shape::Mac => text("mac"),
            Shape::Ip => text("ip"),
            Shape::Prefix => text("cidr"),
            Shape::Time => text("date-time"),
            Shape::Object => of_type(Type::Object),
            Shape::Any => ObjectBuilder::new().schema_type(SchemaType::AnyValue),
            Shape::Record(members) | Shape::OpenRecord(members) => {
                members.iter().fold(of_type(Type::Object), |object, member| {
                    let object = object.property(&*member.name, self.member(member));
                    if member.required { object.required(&*member.name) } else { object }
                })
            }
            Shape::List { item, distinct, .. } => {
                return ArrayBuilder::new().items(self.of(item)).unique_items(*distinct).into();
            }
            Shape::Nullable(inner) | Shape::Optional(inner) => {
                return any_of([self.of(inner), of_type(Type::Null).into()]);
            }
            Shape::Either(shapes) => return any_of(shapes.iter().map(|shape| self.of(shape))),
            Shape::Named(name, inner) => {
                let schema = self.of(inner);
                self.0.insert(name.clone(), schema);
                return Ref::from_schema_name(name).into();
            }
        };
        object.into()
    }

    fn member(&mut self, member: &Member) -> RefOr<Schema> {
        let mut schema = self.of(&member.shape);
        let (description, default): (&mut Option<String>, &mut Option<Value>) = match &mut schema {
            RefOr::T(Schema::Object(object)) => (&mut object.description, &mut object.default),
            RefOr::T(Schema::Array(array)) => (&mut array.description, &mut array.default),
            RefOr::T(Schema::AnyOf(any)) => (&mut any.description, &mut any.default),
            _ => return schema,
        };
        *description = Some(member.doc).filter(|doc| !doc.is_empty()).map(str::to_owned);
        default.clone_from(&member.default);
        schema
    }
}

fn any_of(schemas: impl IntoIterator<Item = RefOr<Schema>>) -> RefOr<Schema> {
    Schema::AnyOf(schemas.into_iter().fold(AnyOfBuilder::new(), AnyOfBuilder::item).build()).into()
}
