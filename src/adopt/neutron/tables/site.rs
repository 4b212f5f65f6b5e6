//! Quotas, sharing, flavors and segment ranges.

use serde_json::json;

use super::reader::Reader;
use super::row::rows;
use super::writer::Writer;
use crate::kinds::network_segment_range::IdRange;
use crate::kinds::rbac_policy::Shareable;
use crate::kinds::{Flavor, NetworkSegmentRange, Quota, RbacPolicy, ServiceProfile};
use crate::model::{Key, Standard};

const RBAC_TABLES: [(Shareable, &str); 6] = [
    (Shareable::Network, "networkrbacs"),
    (Shareable::QosPolicy, "qospolicyrbacs"),
    (Shareable::SecurityGroup, "securitygrouprbacs"),
    (Shareable::AddressScope, "addressscoperbacs"),
    (Shareable::SubnetPool, "subnetpoolrbacs"),
    (Shareable::AddressGroup, "addressgrouprbacs"),
];

pub fn read(reader: &mut Reader<'_>) {
    for row in rows(reader.tables, "quotas") {
        let (project, name) = (row.text("project_id"), row.text("resource"));
        let (id, Ok(limit)) = (Quota::id_of(project), row.value("limit")) else {
            reader.report.note(format!(
                "the quota {name:?} of project {project:?} has no limit, and is not carried"
            ));
            continue;
        };
        let standard = Standard { project: project.into(), ..Standard::default() };
        let mut quota =
            reader.model.get(id).cloned().unwrap_or(Quota { id, standard, ..Quota::default() });
        quota.limits.insert(name.into(), limit);
        reader.model.insert(quota);
    }
    for (object_type, table) in RBAC_TABLES {
        reader.each(table, |_, row, policy| {
            Ok(RbacPolicy {
                object_type,
                object: row.value("object_id")?,
                access: row.value("action")?,
                target: row.text("target_project").into(),
                ..policy
            })
        });
    }
    reader.each("serviceprofiles", |_, row, mut profile: ServiceProfile| {
        profile.standard.description = row.text("description").into();
        Ok(ServiceProfile {
            driver: row.text("driver").into(),
            metainfo: row.text("metainfo").into(),
            enabled: row.flag("enabled"),
            ..profile
        })
    });
    let profiles = reader.group("flavorserviceprofilebindings", "flavor_id");
    reader.each("flavors", |_, row, mut flavor: Flavor| {
        flavor.standard.description = row.text("description").into();
        Ok(Flavor {
            name: row.text("name").into(),
            service_type: row.text("service_type").into(),
            enabled: row.flag("enabled"),
            profiles: profiles.values(row.text("id"), "service_profile_id")?,
            ..flavor
        })
    });
    reader.each("network_segment_ranges", |reader, row, range: NetworkSegmentRange| {
        if row.text("network_type") == "gre" {
            reader.pass_over(Key::of(range.id), "OVN has no GRE networks");
            return Ok(range);
        }
        let ids = IdRange {
            network_type: row.value("network_type")?,
            physical_network: row.optional("physical_network")?,
            minimum: row.value("minimum")?,
            maximum: row.value("maximum")?,
        };
        if ids.minimum == 0 || ids.minimum > ids.maximum || ids.maximum >= 1 << 24 {
            return Err(format!("its ids are {} to {}", ids.minimum, ids.maximum));
        }
        Ok(NetworkSegmentRange {
            name: row.text("name").into(),
            is_default: row.flag("default"),
            ids,
            ..range
        })
    });
}

pub fn write(writer: &mut Writer<'_, '_>) {
    // Neutron counts afresh for a project that has no row in `quotausages`, so none is written.
    writer.each(|writer, quota: &Quota| {
        for (name, limit) in &quota.limits {
            writer.put("quotas", json!({"id": quota.id.derive(name), "project_id": quota.standard.project, "resource": name, "limit": limit}));
        }
    });
    for (object_type, table) in RBAC_TABLES {
        writer.each(|writer, policy: &RbacPolicy| {
            if policy.object_type == object_type {
                writer.put(table, json!({
                    "id": policy.id, "project_id": policy.standard.project, "object_id": policy.object,
                    "action": policy.access, "target_project": policy.target,
                }));
            }
        });
    }
    writer.each(|writer, profile: &ServiceProfile| {
        writer.put("serviceprofiles", json!({
            "id": profile.id, "description": profile.standard.description, "driver": profile.driver,
            "metainfo": profile.metainfo, "enabled": profile.enabled,
        }));
    });
    writer.each(|writer, flavor: &Flavor| {
        writer.put(
            "flavors",
            json!({
                "id": flavor.id, "name": flavor.name, "description": flavor.standard.description,
                "service_type": flavor.service_type, "enabled": flavor.enabled,
            }),
        );
        for profile in &flavor.profiles {
            writer.put(
                "flavorserviceprofilebindings",
                json!({"flavor_id": flavor.id, "service_profile_id": profile}),
            );
        }
    });
    writer.each(|writer, range: &NetworkSegmentRange| {
        let IdRange { network_type, physical_network, minimum, maximum } = &range.ids;
        writer.put_resource("network_segment_ranges", range, json!({
            "name": range.name, "default": range.is_default, "shared": range.is_shared(),
            "project_id": (!range.is_shared()).then_some(&range.standard.project),
            "network_type": network_type, "physical_network": physical_network.as_deref().unwrap_or_default(),
            "minimum": minimum, "maximum": maximum,
        }));
    });
}
