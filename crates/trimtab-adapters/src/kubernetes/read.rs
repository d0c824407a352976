//! Reading what `kubectl get` prints.

use std::collections::BTreeMap;
use std::path::Path;

use k8s_openapi::api::core::v1::{Namespace, Node, PersistentVolume, PersistentVolumeClaim};
use k8s_openapi::api::policy::v1::PodDisruptionBudget;
use k8s_openapi::api::storage::v1::CSINode;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use serde::Deserialize;
use serde_json::value::RawValue;
use trimtab_io::Source;
use trimtab_model::{Diagnostic, Invalid};

use super::matching::Labels;
use super::pod::{Pod, Shapes};
use crate::dump::{self, Part};

/// How `kubectl` begins a line that says that it has failed.
const FAILURES: [&str; 3] = ["Error from server", "error: ", "The connection to the server"];

/// What `kubectl` says of one cluster. Add the files in any order.
#[derive(Debug, Default)]
pub struct Snapshot {
    pub(super) nodes: BTreeMap<String, Node>,
    /// These are by `namespace/name`.
    pub(super) pods: BTreeMap<String, Pod>,
    pub(super) budgets: BTreeMap<String, PodDisruptionBudget>,
    pub(super) claims: BTreeMap<String, PersistentVolumeClaim>,
    pub(super) volumes: BTreeMap<String, PersistentVolume>,
    pub(super) csi_nodes: BTreeMap<String, CSINode>,
    pub(super) namespaces: BTreeMap<String, Labels>,
    pub(super) shapes: Shapes,
}

#[derive(Deserialize)]
struct Outline<'a> {
    kind: Option<String>,
    #[serde(borrow)]
    items: Option<Vec<&'a RawValue>>,
}

/// `namespace/name`, or the name alone.
pub(super) fn key_of(metadata: &ObjectMeta) -> String {
    let name = metadata.name.as_deref().unwrap_or_default();
    metadata.namespace.as_ref().map_or_else(|| name.into(), |namespace| format!("{namespace}/{name}"))
}

/// Objects of other kinds are passed over, which must not happen to a pod whose kind has been mistyped.
fn is_kind(word: &str) -> bool {
    let is_word = word.starts_with(|c: char| c.is_ascii_uppercase()) && word.chars().all(|c| c.is_ascii_alphanumeric());
    is_word && !["POD", "NODE"].contains(&word)
}

impl Snapshot {
    /// Adds a file, or standard input if `path` is `-`.
    pub fn read(self, path: impl AsRef<Path>) -> Result<Self, Invalid> {
        let source = Source::open(path)?;
        self.add(&source).map_err(|error| Invalid::from(error).in_file(source.name().unwrap_or("-")))
    }

    /// Adds the contents of a file, which messages call `name`. It may hold the output of several commands.
    pub fn parse(self, name: &str, bytes: impl Into<Vec<u8>>) -> Result<Self, Invalid> {
        Source::from_bytes(bytes).and_then(|source| Ok(self.add(&source)?)).map_err(|invalid| invalid.in_file(name))
    }

    fn add(mut self, source: &Source) -> Result<Self, Diagnostic> {
        let (text, mut has_json) = (source.text(), false);
        for part in dump::parts(text)? {
            match part {
                Part::Json(json) => has_json |= self.add_object(text, json, None).map(|()| true)?,
                Part::Line(line) if FAILURES.iter().any(|it| line.starts_with(it)) => {
                    return Err(dump::at(text, line, "kubectl failed here; mend that, and run it again"));
                }
                Part::Line(_) => {}
            }
        }
        has_json
            .then_some(self)
            .ok_or_else(|| Diagnostic::new("", "there is no JSON here; run kubectl get with -o json"))
    }

    /// The items of a `PodList` do not say their kind, so they get that of the list.
    fn add_object(&mut self, text: &str, json: &RawValue, listed_kind: Option<&str>) -> Result<(), Diagnostic> {
        fn parse<'a, T: Deserialize<'a>>(text: &str, json: &'a RawValue) -> Result<T, Diagnostic> {
            serde_json::from_str(json.get()).map_err(|error| dump::within(text, json.get(), &error, ""))
        }
        let Outline { kind, items } = parse(text, json)?;
        let kind = kind.as_deref().or(listed_kind).unwrap_or_default();
        macro_rules! keep {
            ($map:ident, $kind:ty) => {{
                let object: $kind = parse(text, json)?;
                self.$map.insert(key_of(&object.metadata), object);
            }};
        }
        match kind {
            "Pod" => {
                let pod: k8s_openapi::api::core::v1::Pod = parse(text, json)?;
                let key = key_of(&pod.metadata);
                if pod.metadata.name.as_ref().is_none_or(String::is_empty) {
                    return Err(dump::at(text, json.get(), "this pod has no name"));
                }
                let pod = Pod::of(pod, &mut self.shapes)
                    .map_err(|cause| dump::at(text, json.get(), format!("pod {key}: {cause}")))?;
                self.pods.extend(pod.map(|pod| (key, pod)));
            }
            "Node" => keep!(nodes, Node),
            "PodDisruptionBudget" => keep!(budgets, PodDisruptionBudget),
            "PersistentVolumeClaim" => keep!(claims, PersistentVolumeClaim),
            "PersistentVolume" => keep!(volumes, PersistentVolume),
            "CSINode" => keep!(csi_nodes, CSINode),
            "Namespace" => {
                let Namespace { metadata, .. } = parse(text, json)?;
                self.namespaces.insert(key_of(&metadata), metadata.labels.unwrap_or_default());
            }
            _ if kind == "Status" || !is_kind(kind) => {
                return Err(dump::at(text, json.get(), "this is not what kubectl get prints with -o json"));
            }
            _ if listed_kind.is_some() => {}
            _ => items.iter().flatten().try_for_each(|item| self.add_object(text, item, kind.strip_suffix("List")))?,
        }
        Ok(())
    }
}
